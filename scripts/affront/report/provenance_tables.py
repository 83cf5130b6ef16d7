"""Tables of what made each result."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from affront.corpora.parts import content_digest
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
    rows: set[tuple[str, ...]] = {("data file", *pair) for pair in checksums.items()}
    for recipe in all_recipes(results):
        for model in [*recipe.get("encoders", []), *filter(None, [recipe.get("vectors")])]:
            rows.add(("pretrained", *model.partition("@")[::2]))
    for *_, manifests in results.manifests():
        rows |= {("library", *pair) for one in manifests for pair in one["versions"].items()}
    return pd.DataFrame(sorted(rows), columns=["kind", "name", "version"])
