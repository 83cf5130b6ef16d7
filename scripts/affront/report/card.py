"""The model card of one of our own models, from a report's tables."""

from collections.abc import Mapping

import pandas as pd

from affront.corpora.registry import CORPORA
from affront.models.manifest import Manifest
from affront.report import sources
from affront.report.cells import cell, heading, with_intervals

CARD = """\
# {system}

An offensive-language classifier, made by affront at commit {commit}.
{purpose}

## Scores on OLID

Macro-F1 with 95% intervals, for OLID's three levels: offensive or not (a), targeted or
not (b), and the target (c). It was trained for these. The calibration was fitted on dev, so the dev
scores have an optimistic bias.

{scores}
{moderation}
## Audit

The share of HateCheck's cases (Röttger et al. 2021) that its toxicity score calls offensive, on
templates that were not looked at while it was made.

{audit}

## Limits

{limits}
- It counts any swearing as offensive, friendly or not. Check it on your own posts first.
- It misses some hate that has no insult in it, and flags some people who oppose or report abuse.
- It is meant to sort posts for people to review, not to remove them by itself.

## What it was made from

These are behind its weights, directly or through a teacher. Many files are third parties' copies.
Several corpora state no terms, and the terms marked as unverified were not checked at their source.
None is known to bar commercial use.

{corpora}

{pretrained}

It also learned from model-written, model-labelled posts, and uses word frequencies from wordfreq
(Speer 2022, CC BY-SA 4.0).
"""
MODERATION = """
## Scores on other corpora

The mean ROC AUC of its toxicity score over the test splits of the corpora that it was trained on.
Its teachers were not trained for most of them. affront's moderation report has each corpus.

{}
"""
PURPOSES = {
    False: "It reads English, and gives the three levels of OLID.",
    True: "It gives a toxicity score, seven categories and OLID's levels, in these languages: {}.",
}
LIMITS = {
    False: "- It reads English only.",
    True: """\
- It misses some threats and some people at risk of self-harm. It helps moderators, and does not
  replace them, above all there. A low score is no sign that someone is safe.
- Its categories learned mostly from English posts, and self-harm only from model-written ones.
- For Dutch, Hindi, Polish and Russian it had only a few hundred model-written posts.""",
}


def markdown(table: pd.DataFrame) -> str:
    header = list(map(heading, table))
    rows = [
        header,
        ["---"] * len(header),
        *(map(cell, row) for row in table.itertuples(index=False)),
    ]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def model_card(manifest: Manifest, tables: Mapping[str, pd.DataFrame]) -> str:
    def own_rows(name: str, columns: list[str]) -> str:
        table = tables.get(name, pd.DataFrame(columns=["system"]))
        rows = table[table["system"] == manifest.system]
        return markdown(rows[columns]) if len(rows) else "Not run."

    moderates, means = bool(manifest.recipe.panel), tables.get("means")
    if means is not None:
        means = with_intervals(means.filter(regex="^(?!lead)"), gap=" ")
    return CARD.format(
        system=manifest.system,
        commit=manifest.commit,
        purpose=PURPOSES[moderates].format(", ".join(manifest.languages)),
        scores=own_rows(
            "scores", ["task", "split", "macro_f1", "low", "high", "calibration_error"]
        ),
        moderation="" if means is None else MODERATION.format(markdown(means)),
        audit=own_rows("audit", ["cases", "count", "flagged", "low", "high"]),
        limits=LIMITS[moderates],
        corpora=markdown(sources.corpora(manifest.recipe))
        if manifest.dataset in CORPORA
        else "This one was trained on the demo's samples, in place of the corpora.",
        pretrained=markdown(sources.pretrained(manifest.recipe)),
    )
