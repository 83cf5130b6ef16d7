"""Our scores beside the published ones."""

import numpy as np
import pandas as pd

from affront.papers.literature import PAPERS, SHARED_TASKS

TRUNCATION = 0.001


def with_papers(scores: pd.DataFrame) -> pd.DataFrame:
    keys = scores[["task", "split", "system"]].itertuples(index=False, name=None)
    figures = [PAPERS.get(key, (None, None)) for key in keys]
    verdicts = map(verdict, (f1 for f1, _ in figures), scores["low"], scores["high"], strict=True)
    theirs = pd.DataFrame(figures, columns=["paper_f1", "paper_accuracy"], dtype=float)
    return scores.join(theirs).assign(verdict=list(verdicts))


def verdict(paper: float | None, low: float, high: float) -> str:
    if paper is None:
        return ""
    if high < paper:
        return "ours is lower"
    return "ours is higher" if low > paper + TRUNCATION else "reproduces"


def against_papers(scores: pd.DataFrame) -> pd.DataFrame:
    columns = ["task", "split", "system", "paper_f1", "seeds", "macro_f1", "low", "high", "sd"]
    return scores.dropna(subset="paper_f1")[[*columns, "verdict", "paper_accuracy", "accuracy"]]


def winner(corpus: str) -> tuple[str, dict[str, float]]:
    """Its name, and its score on each task."""
    return next(iter(SHARED_TASKS[corpus].items()))


def against_winners(scores: pd.DataFrame, corpus: str | None) -> pd.DataFrame:
    """Test scores only, best first, with the shared task's own among them."""
    columns = ["task", "system", "seeds", "macro_f1", "low", "high", "sd", "other_data"]
    ours = scores[scores["split"] == "test"].filter(columns).astype({"seeds": "Int64"})
    if corpus is None or corpus not in SHARED_TASKS or ours.empty:
        return pd.DataFrame()
    theirs = [
        {"task": task, "system": name, "macro_f1": figure}
        for name, figures in SHARED_TASKS[corpus].items()
        for task, figure in figures.items()
        if task in set(ours["task"])
    ]
    table = pd.concat([ours, pd.DataFrame(theirs)]).sort_values(
        ["task", "macro_f1"], ascending=[True, False]
    )
    best = table["task"].map(winner(corpus)[1])
    outcomes = [table["low"].isna(), table["low"] > best, table["high"] < best]
    return table.assign(
        against_winner=np.select(outcomes, ["", "better", "worse"], "cannot be told apart")
    )
