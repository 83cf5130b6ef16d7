"""What training on a user's labels found, in sentences and tables."""

from typing import Any

import numpy as np
import pandas as pd

from affront.evaluation.metrics import confusion
from affront.models.base import Predictions

SUSPECTS = 30
LONGEST_QUOTE = 400


def about_choice(comparison: pd.DataFrame, posts: int) -> str:
    chosen = comparison[comparison["verdict"] == "recommended"].iloc[0]
    reason = "the best"
    if chosen["behind_best"] > 0:
        reason = "the fastest of those that cannot be told from the best"
    return (
        f"Recommended: {chosen['system']}, {reason}. Its macro-F1 is {chosen['macro_f1']:.3f} "
        f"({chosen['low']:.3f} to {chosen['high']:.3f}), out of fold on {posts:,} labelled posts."
    )


def about_positive(facts: dict[str, Any]) -> str:
    if not facts["positive"]:
        return "No label is marked as calling for review (--positive), so there is no threshold."
    guessed = "" if facts["positive_was_named"] else " That is a guess, which --positive overrides."
    return f"The score is the probability of {' or '.join(map(repr, facts['positive']))}.{guessed}"


def about_threshold(point: pd.Series, met: bool, targets: dict[str, float | None]) -> list[str]:
    def share(name: str) -> str:
        return f"{point[name]:.1%} ({point[f'{name}_low']:.1%} to {point[f'{name}_high']:.1%})"

    lines = [
        f"At the threshold {point['threshold']:.3f}, expect a precision of {share('precision')} "
        f"and a recall of {share('recall')}, with {share('queue')} of posts flagged."
    ]
    for name, value in targets.items():
        if value:
            outcome = (
                "is met"
                if met
                else "CANNOT BE REACHED with confidence; this threshold comes closest"
            )
            lines.append(f"The target, {name.replace('_', ' ')} {value:g}, {outcome}.")
    return lines


def model_card(lines: list[str], classes: list[str]) -> str:
    opening = f"# A model for your labels\n\nIt tells apart: {', '.join(classes)}."
    closing = (
        "These figures hold for posts like the labelled ones. It has not been audited for bias."
    )
    return "\n\n".join([opening, *lines, closing]) + "\n"


def threshold_table(points: pd.DataFrame, chosen: pd.Series) -> pd.DataFrame:
    table = points[(points.index % 50 == 0) | (points.index == chosen.name)].drop(
        columns="macro_f1"
    )
    table = table[(table["recall"] > 0) | (table.index == chosen.name)]
    return table.assign(verdict=np.where(table.index == chosen.name, "recommended", ""))


def confusion_cells(gold: pd.Series, labels: np.ndarray, classes: list[str]) -> pd.DataFrame:
    matrix = confusion(gold, pd.Series(labels), classes)
    cells = [
        (classes[row], classes[column], posts) for (row, column), posts in np.ndenumerate(matrix)
    ]
    return pd.DataFrame(cells, columns=["gold", "predicted", "posts"])


def suspects(posts: pd.DataFrame, predicted: Predictions) -> pd.DataFrame:
    """The labels that a model which never saw them finds least likely."""
    if not predicted.probabilities:
        return pd.DataFrame()
    probabilities = pd.DataFrame(predicted.probabilities)
    given = probabilities.to_numpy()[
        np.arange(len(posts)), probabilities.columns.get_indexer(posts["gold"])
    ]
    table = pd.DataFrame(
        {
            "row": posts.index,
            "your_label": posts["gold"].to_numpy(),
            "its_probability": given,
            "likeliest": probabilities.idxmax(axis=1),
            "post": posts["text"].str.slice(0, LONGEST_QUOTE).to_numpy(),
        }
    )
    return table[table["your_label"] != table["likeliest"]].nsmallest(SUSPECTS, "its_probability")
