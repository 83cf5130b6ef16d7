"""The model card of one of our own models, from a report's tables."""

from collections.abc import Mapping

import pandas as pd

from affront.corpora.registry import CORPORA
from affront.corpora.tweets import HASOC, TWEETEVAL
from affront.corpora.wassa import WASSA
from affront.models.manifest import Manifest
from affront.report.page import cell, heading

CARD = """\
# {system}

An offensive-language classifier for English posts, made by affront at commit {commit}. It gives the
three levels of OLID: offensive or not (A), targeted or not (B), and the target (C).

## Data

{data}

## Scores

Macro-F1 with 95% bootstrap intervals. The calibration and the logit adjustment were fitted on dev,
so the dev scores have an optimistic bias.

{scores}

## Audit

The share of HateCheck's cases (Röttger et al. 2021) that it calls offensive, on templates that were
not looked at while it was made.

{audit}

## Limits

- It reads English only.
- OLID counts any swearing as offensive, friendly or not, and its tweets are mostly about US
  politics in 2018. Check it on your own posts before you rely on it.
- It misses some hate that has no insult in it, and often flags abuse that is only being quoted.
- It is meant to sort posts for people to review, not to remove them by itself.
"""


def markdown(table: pd.DataFrame) -> str:
    header = list(map(heading, table))
    rows = [
        header,
        ["---"] * len(header),
        *(map(cell, row) for row in table.itertuples(index=False)),
    ]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def describe_data(manifest: Manifest) -> str:
    recipe = manifest.recipe
    source = (
        CORPORA[manifest.dataset].citation if manifest.dataset in CORPORA else "the demo's sample"
    )
    lines = [f"- {manifest.posts:,} training posts of {source}."]
    if recipe.teacher:
        lines.append(
            f"- Soft labels from `{recipe.teacher.model}` on those, on their round-trip "
            f"translations (Aggarwal et al. 2019), and on tweets from {HASOC.citation}, "
            f"{WASSA.citation} and {TWEETEVAL.citation}, less any dev or test text. Also on "
            "model-written sentences about groups."
        )
    if recipe.settings.get("lessons"):
        lines.append(
            "- Model-written, model-labelled sentences on identities, negation, objections to "
            "hate, words that only look rude, and emoji."
        )
    lines.append("- How common English words are, from wordfreq (Speer 2022).")
    lines += [f"- Pretrained weights: {model}." for model in recipe.encoders]
    return "\n".join(lines)


def model_card(manifest: Manifest, tables: Mapping[str, pd.DataFrame]) -> str:
    def own_rows(name: str, columns: list[str]) -> str:
        table = tables.get(name, pd.DataFrame(columns=["system"]))
        rows = table[table["system"] == manifest.system]
        return markdown(rows[columns]) if len(rows) else "Not run."

    return CARD.format(
        system=manifest.system,
        commit=manifest.commit,
        data=describe_data(manifest),
        scores=own_rows(
            "scores", ["task", "split", "macro_f1", "low", "high", "calibration_error"]
        ),
        audit=own_rows("audit", ["cases", "count", "flagged", "low", "high"]),
    )
