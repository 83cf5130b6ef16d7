"""The model card of one of our own models, from a report's tables."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from affront.report.page import cell, heading

CARD = """\
# {system}

An offensive-language classifier for English posts, made by affront at commit {commit}. It gives the
three levels of OLID: offensive or not (A), targeted or not (B), and the target (C).

## Data

{data}

## Scores

Macro-F1 with 95% bootstrap intervals. The calibration and the leaning towards rare classes were set
on dev, so the dev scores are slightly kind.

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


def describe_data(manifest: Mapping[str, Any]) -> str:
    recipe = manifest["recipe"]
    source = "OLID (Zampieri et al. 2019)" if manifest["dataset"] == "olid" else "the demo's sample"
    lines = [f"- {manifest['posts']:,} training posts of {source}."]
    if "teacher" in recipe:
        lines.append(
            f"- Soft labels from `{recipe['teacher']['model']}` on those, on their round-trip "
            "translations (Aggarwal et al. 2019), and on tweets from HASOC (Mandl et al. 2019), "
            "WASSA (Klinger et al. 2018) and TweetEval (Barbieri et al. 2020), less any dev or "
            "test text. Also on model-written sentences about groups."
        )
    if recipe["settings"].get("lessons"):
        lines.append(
            "- Model-written, model-labelled sentences on identities, negation, objections to "
            "hate, words that only look rude, and emoji."
        )
    lines.append("- How common English words are, from wordfreq (Speer 2022).")
    lines += [f"- Pretrained weights: {model}." for model in recipe.get("encoders", [])]
    return "\n".join(lines)


def model_card(manifest: Mapping[str, Any], tables: Mapping[str, pd.DataFrame]) -> str:
    def own_rows(name: str, columns: list[str]) -> str:
        table = tables.get(name, pd.DataFrame(columns=["system"]))
        rows = table[table["system"] == manifest["system"]]
        return markdown(rows[columns]) if len(rows) else "Not run."

    return CARD.format(
        system=manifest["system"],
        commit=manifest["commit"],
        data=describe_data(manifest),
        scores=own_rows(
            "scores", ["task", "split", "macro_f1", "low", "high", "calibration_error"]
        ),
        audit=own_rows("audit", ["cases", "count", "flagged", "low", "high"]),
    )
