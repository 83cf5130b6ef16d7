"""Our scores beside the published ones."""

import numpy as np
import pandas as pd

from affront.papers.literature import PAPERS, SHARED_TASK, WINNERS

TRUNCATION = 0.001


def with_papers(scores: pd.DataFrame) -> pd.DataFrame:
    keys = scores[["task", "split", "system"]].itertuples(index=False, name=None)
    figures = [PAPERS.get(key, (None, None)) for key in keys]
    verdicts = map(verdict, (f1 for f1, _ in figures), scores["low"], scores["high"])
    theirs = pd.DataFrame(figures, columns=["paper_f1", "paper_accuracy"], dtype=float)
    return scores.join(theirs).assign(verdict=list(verdicts))


def verdict(paper: float | None, low: float, high: float) -> str:
    if paper is None:
        return ""
    if high < paper:
        return "ours is lower"
    return "ours is higher" if low > paper + TRUNCATION else "reproduces"


def against_papers(scores: pd.DataFrame) -> pd.DataFrame:
    columns = ["task", "split", "system", "paper_f1", "macro_f1", "sd", "low", "high", "verdict"]
    return scores.dropna(subset="paper_f1")[[*columns, "paper_accuracy", "accuracy"]]


def against_winners(scores: pd.DataFrame) -> pd.DataFrame:
    """Test scores only, best first, with the shared task's own among them."""
    ours = scores.loc[
        scores["split"] == "test", ["task", "system", "macro_f1", "sd", "low", "high"]
    ]
    theirs = [
        {"task": task, "system": name, "macro_f1": figure}
        for name, figures in SHARED_TASK.items()
        for task, figure in figures.items()
        if task in set(ours["task"])
    ]
    table = pd.concat([ours, pd.DataFrame(theirs)]).sort_values(
        ["task", "macro_f1"], ascending=[True, False]
    )
    winner = table["task"].map(WINNERS)
    outcomes = [table["low"].isna(), table["low"] > winner, table["high"] < winner]
    return table.assign(
        against_winner=np.select(outcomes, ["", "better", "worse"], "cannot be told apart")
    )
