"""Tables of what made each result, and of how the runs differ from the papers."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from affront.data.parts import content_digest
from affront.evaluation.results import Results
from affront.files import fingerprint
from affront.report.score_tables import is_curve_point


def runs(results: Results, recipes: dict[str, Any], train: pd.DataFrame) -> pd.DataFrame:
    """`recipes` are digests of today's. A result made with another, or on other data, is stale."""
    rows, data = [], content_digest(train)
    for task, system, manifests in results.manifests():
        if not manifests or is_curve_point(system):
            continue
        first = manifests[0]
        changes = {
            "settings": any(
                fingerprint(one["recipe"]) != recipes.get(f"{task}.{system}") for one in manifests
            ),
            "data": any(one["data"]["train"] != data for one in manifests),
        }
        changed = " and ".join(name for name, differs in changes.items() if differs)
        rows.append(
            {
                "task": task,
                "system": system,
                "state": f"stale: {changed} changed" if changed else "current",
                "commit": ", ".join(sorted({one["commit"] for one in manifests})),
                "training_seconds": round(
                    sum(one["seconds"] for one in manifests) / len(manifests)
                ),
                "resumed": "yes" if any(one.get("resumed") for one in manifests) else "",
                "hardware": first["gpu"] or f"{first['threads']} × {first['processor']}",
                "training_data": first["data"]["train"],
            }
        )
    return pd.DataFrame(rows)


def nested_recipes(recipe: dict[str, Any]) -> Iterator[dict[str, Any]]:
    yield recipe
    for inner in [*recipe.get("members", []), recipe.get("teacher"), recipe.get("pretrained_as")]:
        if inner:
            yield from nested_recipes(inner)


def all_recipes(results: Results) -> list[dict[str, Any]]:
    manifests = (one for *_, several in results.manifests() for one in several)
    return [recipe for one in manifests for recipe in nested_recipes(one["recipe"])]


def ingredients(results: Results, checksums: dict[str, str]) -> pd.DataFrame:
    rows = {("data file", name, checksum) for name, checksum in checksums.items()}
    for recipe in all_recipes(results):
        for model in [*recipe.get("encoders", []), *filter(None, [recipe.get("vectors")])]:
            rows.add(("pretrained", *model.partition("@")[::2]))
    for *_, manifests in results.manifests():
        rows |= {("library", *pair) for one in manifests for pair in one["versions"].items()}
    return pd.DataFrame(sorted(rows), columns=["kind", "name", "version"])


def overlaps(results: Results, train: pd.DataFrame) -> str:
    gold = {split: posts for (task, split), posts in results.gold.items() if task == "a"}
    if not gold:
        return ""
    in_dev = gold["dev"]["text"].isin(train["text"]).sum()
    in_test = gold["test"]["text"].isin([*train["text"], *gold["dev"]["text"]]).sum()
    return (
        f"{train['text'].duplicated().sum()} training texts are repeats, {in_dev} dev texts are also "
        f"in train, and {in_test} test texts are also in train or dev. All are kept, as in the papers."
    )


def deviations(results: Results, train: pd.DataFrame) -> pd.DataFrame:
    recipes = all_recipes(results)
    systems = {system for _, system in results.records}
    vectors = {recipe["vectors"].partition("@")[0] for recipe in recipes if "vectors" in recipe}
    trans = next((recipe for recipe in recipes if recipe.get("paraphrases")), None)
    found = {
        "Word vectors": vectors - {"fasttext-crawl"}
        and f"They come from {', '.join(sorted(vectors))}, not from the paper's Common Crawl fastText "
        "vectors, which `vectors: fasttext-crawl` selects.",
        "Scaling": vectors
        and "The authors' code refits its scaler on the test set. Ours is fitted on train alone.",
        "Code before text": vectors
        and "Where LTL-UDE's code and text differ (pooling, scaling, resampling, classifier settings), "
        "the defaults follow the code. svm-as-written follows the text.",
        "Dev set of C": "c" in results.classes
        and "The authors drew a random 20% that cannot be recovered. Ours is the dev split of A.",
        "Word lists": "lexicon" in systems
        and "No released HurtLex has the paper's 9,313 terms. We use the conservative level of "
        "version 1.2, with the CMU list and the abusive entries of the UdS base list.",
        "Back-translation": trans
        and f"bert-trans makes {trans['settings'].get('epochs')} pass(es) over the originals and their "
        f"{trans['translator']['backend']} paraphrases. The paper gives no number of epochs; if the "
        "authors made three, their model saw each post twelve times.",
        "UTFPR's training": "utfpr-scratch" in systems
        and "The paper names no optimiser, batch size or tokenizer. We use Adam, lower-cased ARK "
        "tokens and LTL-UDE's dev split, and stop when the dev error has stopped falling.",
        "UTFPR's pre-training": any(
            "pretrained_as" in r and "emotions" not in r["pretrained_as"] for r in recipes
        )
        and "Only WASSA 2018's 38,348 open tweets are used, where the paper had 153,383. The reused "
        "layers stay fixed.",
        "Repeated texts": overlaps(results, train),
    }
    return pd.DataFrame(
        [(topic, text) for topic, text in found.items() if text], columns=["topic", "deviation"]
    )
