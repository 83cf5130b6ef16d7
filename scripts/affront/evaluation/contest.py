"""Several systems' predictions against one column of gold labels."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd

from affront.evaluation import measures
from affront.evaluation.bootstrap import Estimate
from affront.heads import Head
from affront.models import decision
from affront.models.base import Predictions

TESTED = {"macro_f1": "macro-F1", "auc": "AUC"}


@dataclass(frozen=True)
class Lead(Estimate):
    """The bootstrap is too sure of a few posts, so p is at least that of a sign test on them."""

    telling_posts: int

    @property
    def p_value(self) -> float:
        return min(1.0, max(super().p_value, 2 * 0.5**self.telling_posts))


@dataclass
class Contest:
    head: Head
    gold: np.ndarray
    predictions: dict[str, Predictions]  # by system

    def among(self, rows: np.ndarray) -> Contest:
        some = {system: found.take(rows) for system, found in self.predictions.items()}
        return Contest(self.head, self.gold[rows], some)

    @cached_property
    def measured(self) -> dict[str, dict[str, Estimate]]:
        return {
            system: measures.measure(self.head, self.gold, found)
            for system, found in self.predictions.items()
        }

    def scores(self) -> pd.DataFrame:
        counts = {"posts": len(self.gold)}
        if self.head.positive:
            counts["positive"] = int(decision.is_positive(self.head, self.gold).sum())
        table = pd.DataFrame(
            {"system": system} | counts | measures.as_columns(estimates)
            for system, estimates in self.measured.items()
        )
        if self.head.positive:
            flags = (
                decision.is_positive(self.head, one.labels) for one in self.predictions.values()
            )
            table["queue"] = [flagged.mean() for flagged in flags]
        return table

    def claims(self) -> Iterator[tuple[str, str, Estimate]]:
        """For each pair and measure: that the one which is ahead is better."""
        smallest_class = pd.Series(self.gold).value_counts().min()
        for pair in combinations(self.predictions, 2):
            first, second = (self.predictions[system].labels for system in pair)
            telling = {"macro_f1": (first != second).sum(), "auc": smallest_class}
            for measure, name in TESTED.items():
                found = {system: self.measured[system][measure] for system in pair}
                ahead, behind = pair if found[pair[0]].value >= found[pair[1]].value else pair[::-1]
                if not np.isnan((lead := found[ahead] - found[behind]).value):
                    yield f"{ahead} beats {behind}", name, Lead(lead.values, int(telling[measure]))

    def mistakes(self) -> pd.DataFrame:
        """Indexed by the posts' places. Of each system's, the most confident come first."""
        tables = []
        for system, found in self.predictions.items():
            scores = decision.scores(self.head, found)
            negative = ~decision.is_positive(self.head, found.labels) & bool(self.head.positive)
            table = pd.DataFrame(
                {"system": system, "label": self.gold, "predicted": found.labels, "score": scores}
            )
            order = np.argsort(-np.where(negative, 1 - scores, scores), kind="stable")
            tables.append(table.iloc[order].query("label != predicted"))
        return pd.concat(tables)
