"""Each table's caption, and which of its figures are the best."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import pandas as pd

from affront.report.cells import DECIMALS, intervals

# Systems are compared only among rows that agree in these columns.
GROUPS = (
    *("task", "split", "class", "label", "noise"),
    *("corpus", "trained_on", "tested_on", "score from"),
)
UNRANKED = ("seeds", "sd", "paper_f1", "paper_accuracy", "queue", "behind_best")
LOWER_IS_BETTER = ("calibration_error",)


@dataclass(frozen=True)
class Style:
    caption: str
    systems: Literal["down", "across"] | None = None  # the way in which the best one is sought
    keeps_case: bool = False  # the headings of its figures are names


Styles = Mapping[str, Style | None]  # a table with None is for programs, and gets no LaTeX

PAIRED = "Paired tests, with Holm's correction."
CORPUS: Styles = {
    "corpus": None,
    "pairs": None,
    "splits": Style("The posts of each split."),
    "results": Style("Macro-F1 on each split.", "down"),
    "results_test": Style("Macro-F1 on the test sets.", "down", keeps_case=True),
    "results_dev": Style("Macro-F1 on the dev sets.", "down", keeps_case=True),
    **{f"results_{task}": Style(f"Macro-F1 on task {task.upper()}.", "down") for task in "abc"},
    "scores": Style("Every system on every split, as means over seeds.", "down"),
    "winners": Style("Macro-F1 on test, beside the shared task's.", "down"),
    "chosen": Style("The best system on dev, and its macro-F1 on test beside the winner's."),
    "other_data": Style("The systems that learned from other labelled data."),
    "comparisons": Style(f"Differences in macro-F1. {PAIRED}"),
    "cross_corpus": Style("Macro-F1 on each corpus's test set.", "down"),
    "cross_corpus_matrix": Style(
        "Macro-F1 of each system, trained on one corpus and tested on each (across).",
        "down",
        keeps_case=True,
    ),
    "per_class": Style("Precision, recall and F1 of each class.", "down"),
    "confusions": Style("Confusion matrices, as means over seeds."),
    "learning_curve": Style("Macro-F1 on dev, by the percentage of the training posts used."),
    "runs": Style("What made each result."),
    "ingredients": Style("Data hashes, model revisions and library versions."),
    "papers": Style("Our macro-F1 and accuracy beside the papers'.", "down"),
    "claims": Style(f"The papers' claims, as differences that are positive if true. {PAIRED}"),
    "deviations": Style("Deviations from the papers."),
    "trial_to_test": Style("utfpr-scratch on each split, by how a post opens."),
    "jamming": Style("Macro-F1 on trial, by the percentage of words that are jammed.", "down"),
    "disguises": Style("Macro-F1 under each disguise.", "down"),
    "noise": Style("Macro-F1 under each kind of noise.", "down"),
    "audit": Style("The share of HateCheck's cases that are flagged."),
    "audit_by_test": Style("The share flagged in each of HateCheck's tests.", keeps_case=True),
    "audit_by_group": Style("The share flagged for each of HateCheck's groups.", keeps_case=True),
}
MODERATION: Styles = {
    "means": Style("Mean AUC over the corpora.", "across", keeps_case=True),
    "corpora": Style("AUC on each corpus's test posts.", "across", keeps_case=True),
    "languages": Style("Mean AUC over each language's corpora.", "across", keeps_case=True),
    "categories": Style("AUC of each category's score.", "across", keeps_case=True),
    "thresholds": Style("Precision and recall of the toxicity score.", "down"),
    "audit": Style("The share of HateCheck's cases that are flagged.", keeps_case=True),
    "perspective": Style("Agreement with Perspective's scores."),
    "hard_posts": Style("The share of the hard posts that are flagged.", keeps_case=True),
}
TRAINING: Styles = {
    "comparison": Style("Each system on the held-out posts, at its own threshold.", "down"),
    "test": Style("Each system on the test posts, at its own threshold.", "down"),
    "comparisons": CORPUS["comparisons"],
}


def best_cells(table: pd.DataFrame, systems: str | None = "down") -> pd.DataFrame:
    """True for the best figure among two or more, and for those that tie with it as shown."""
    ends = {end for pair in intervals(table).values() for end in pair}
    ranked = [
        name
        for name in table.select_dtypes("float")
        if name not in (*ends, *GROUPS, *UNRANKED) and not name.startswith("lead over")
    ]
    figures = table[ranked].map(lambda value: round(value, DECIMALS))
    figures *= [-1 if name in LOWER_IS_BETTER else 1 for name in ranked]
    best = pd.DataFrame(False, table.index, table.columns)
    if systems == "across":
        has_rival = figures.count(axis=1) > 1
        best[ranked] = figures.eq(figures.max(axis=1).where(has_rival), axis=0)
    elif systems == "down":
        keys = [table[name] for name in GROUPS if name in table]
        groups = figures.groupby(keys or [0] * len(table), dropna=False)
        best[ranked] = figures.eq(groups.transform("max")) & (groups.transform("count") > 1)
    return best
