"""Tables as a paper has them: systems down, and splits, tasks or corpora across."""

from collections.abc import Mapping, Sequence

import pandas as pd

from affront.corpora.olid import OLID
from affront.papers.literature import SHARED_TASKS
from affront.papers.literature_tables import winner

FIGURES = {"macro_f1": "", "low": "_low", "high": "_high"}


def across(
    scores: pd.DataFrame, column: str, order: Sequence[str], down: Sequence[str] = ("system",)
) -> pd.DataFrame:
    """Macro-F1 and its interval, for those values of a column that have any."""
    rows = scores.groupby(list(down), sort=False)
    table = rows["seeds"].min().astype("Int64").to_frame()
    for name in order:
        if len(own := scores[scores[column] == name].set_index(list(down))):
            for figure, ending in FIGURES.items():
                table[name + ending] = own[figure]
    if "other_data" in scores:
        table["other_data"] = rows["other_data"].first()
    return table.reset_index()


def with_winners(table: pd.DataFrame, winners: Mapping[str, tuple[str, float]]) -> pd.DataFrame:
    """`winners` has a name and a score for some of the columns."""
    rows: dict[str, dict[str, object]] = {}
    for column, (name, figure) in winners.items():
        if column in table:
            rows.setdefault(name, {"system": name})[column] = figure
    return pd.concat([table, pd.DataFrame(rows.values())], ignore_index=True)


def winner_of(corpus: str | None, task: str, column: str) -> dict[str, tuple[str, float]]:
    if corpus is None or corpus not in SHARED_TASKS:
        return {}
    name, figures = winner(corpus)
    return {column: (name, figures[task])}


def of_corpus(scores: pd.DataFrame, shared_task: str | None) -> dict[str, pd.DataFrame]:
    """A table for each task, with its splits across; for several, one of the test sets too."""
    by_task = {
        task: with_winners(across(own, "split", OLID.splits), winner_of(shared_task, task, "test"))
        for task, own in scores.groupby("task")
    }
    if len(by_task) == 1:
        return {"results": by_task.popitem()[1]}
    titles = {task: f"Task {task.upper()}" for task in by_task}
    on_test = scores[scores["split"] == "test"].replace({"task": titles})
    winners: dict[str, tuple[str, float]] = {}
    for task, title in titles.items():
        winners |= winner_of(shared_task, task, title)
    overall = with_winners(across(on_test, "task", [*titles.values()]), winners)
    return {"results_test": overall} | {f"results_{task}": own for task, own in by_task.items()}


def cross_corpus_matrix(cross_corpus: pd.DataFrame, corpora: Sequence[str]) -> pd.DataFrame:
    if cross_corpus.empty:
        return cross_corpus
    return across(cross_corpus, "tested_on", corpora, down=("trained_on", "system"))
