"""The tables of an experiment: its systems on all its corpora, from each corpus's own tables."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from affront.corpora.olid import OFFENCE
from affront.report import comparisons, overviews
from affront.report.cells import cell

Tables = Mapping[str, pd.DataFrame]
ESTIMATE = ["seeds", "macro_f1", "low", "high"]


@dataclass
class Experiment:
    systems: Sequence[str]
    reports: Mapping[str, Tables]  # by corpus; they may hold other systems, tasks and corpora too
    tested_on: Sequence[str]

    def own_rows(self, corpus: str, name: str) -> pd.DataFrame:
        table = self.reports[corpus].get(name, pd.DataFrame(columns=["system"]))
        if "task" in table:
            table = table[table["task"] == OFFENCE.name].drop(columns="task")
        places = {system: place for place, system in enumerate(self.systems)}
        table = table[table["system"].isin(places)]
        return table.sort_values("system", key=lambda names: names.map(places), kind="stable")

    def gathered(self, name: str) -> pd.DataFrame:
        return by_corpus({corpus: self.own_rows(corpus, name) for corpus in self.reports})

    @cached_property
    def scores(self) -> pd.DataFrame:
        table = self.gathered("scores").query("split in ('dev', 'test')")
        return table.dropna(axis=1, how="all") if len(table) else table

    def results(self, split: str) -> pd.DataFrame:
        scores = self.scores[self.scores["split"] == split]
        if scores.empty:
            return scores
        table = overviews.across(self.marked(scores), "corpus", [*self.reports])
        table = table.set_index("system").filter(self.systems, axis=0).reset_index(names="system")
        winners: dict[str, tuple[str, float]] = {}
        for corpus, tables in self.reports.items():
            if split == "test" and "winners" in tables:
                winners |= overviews.winner_of(corpus, OFFENCE.name, corpus)
        return overviews.with_winners(table, winners)

    def marked(self, table: pd.DataFrame) -> pd.DataFrame:
        """What else a system learned from depends on the corpus, so a wide table only says yes."""
        if self.other_data.empty:
            return table
        return table.assign(
            other_data=table["system"].map(dict.fromkeys(self.other_data["system"], "yes"))
        )

    @cached_property
    def other_data(self) -> pd.DataFrame:
        if "other_data" not in self.scores:
            return pd.DataFrame()
        corpora = self.scores.groupby(["system", "other_data"], sort=False)["corpus"]
        listed = corpora.agg(lambda names: ", ".join(cell(one, "corpus") for one in names.unique()))
        return listed.reset_index(name="in_the_results_for")

    def chosen(self) -> pd.DataFrame:
        """The fair entry for each shared task is the system that is best on dev."""
        rows = []
        for corpus, scores in self.scores.groupby("corpus", sort=False):
            ranked, best = self.own_rows(corpus, "winners"), comparisons.best_on_dev(scores)
            for _, row in ranked[ranked["system"] == best].iterrows():
                _, figure = overviews.winner_of(corpus, OFFENCE.name, corpus)[corpus]
                rows.append(
                    {"corpus": corpus, **row[["system", *ESTIMATE]], "winner": figure}
                    | {"against_winner": row["against_winner"]}
                )
        return self.marked(pd.DataFrame(rows)) if rows else pd.DataFrame()

    def comparisons(self) -> pd.DataFrame:
        """Holm's correction is over each corpus's tests."""
        return by_corpus(
            {
                corpus: comparisons.selected(self.reports[corpus].get("pairs", pd.DataFrame()), own)
                for corpus, own in self.scores.groupby("corpus", sort=False)
            }
        )

    def cross_corpus(self) -> pd.DataFrame:
        table = self.gathered("cross_corpus")
        if table.empty:
            return table
        table = table[table["tested_on"].isin([*self.reports, *self.tested_on])]
        is_abroad = table["trained_on"] != table["tested_on"]
        table = table[table["system"].isin(table["system"][is_abroad])]
        return self.marked(table[["trained_on", "tested_on", "system", *ESTIMATE]])

    def tables(self) -> dict[str, pd.DataFrame]:
        cross_corpus = self.cross_corpus()
        corpora = [*dict.fromkeys([*self.reports, *self.tested_on])]
        return {
            "scores": self.scores,
            "results_test": self.results("test"),
            "results_dev": self.results("dev"),
            "chosen": self.chosen(),
            "other_data": self.other_data,
            "comparisons": self.comparisons(),
            "cross_corpus": cross_corpus,
            "cross_corpus_matrix": overviews.cross_corpus_matrix(cross_corpus, corpora),
        }


def by_corpus(tables: Tables) -> pd.DataFrame:
    """One under the other, with `corpus` as the first column."""
    return pd.concat(tables, names=["corpus"]).reset_index("corpus").reset_index(drop=True)
