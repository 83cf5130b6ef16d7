"""A baseline and paired tests for the systems that were trained on a user's labels."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from msgspec import Struct

from affront.evaluation import bootstrap, measures
from affront.evaluation.bootstrap import Estimate
from affront.evaluation.contest import Lead
from affront.evaluation.paired import paired_tests
from affront.heads import Head
from affront.models import decision
from affront.models.base import Predictions
from affront.training.labelled_posts import LabelledPosts
from affront.training.recommendation import Candidate, Recommendation

log = logging.getLogger(__name__)

BASELINE = "majority"
HELD_OUT, TEST = "held out", "test"


class Requests(Struct, frozen=True):
    """The paired tests that a config asks for."""

    compare_with: dict[str, str] = {}
    comparisons: list[tuple[str, str]] = []  # those whose systems were not run are for other data


@dataclass
class Scored:
    """One system on one set of posts, by head."""

    labels: dict[str, np.ndarray]
    measures: dict[str, dict[str, Estimate]]

    def mean(self, measure: str) -> Estimate:
        return bootstrap.mean([found[measure] for found in self.measures.values()])


class Comparisons:
    def __init__(self, data: LabelledPosts, choice: Recommendation, requests: Requests) -> None:
        self.data, self.chosen, self.requests = data, choice.chosen.system, requests
        self.adds_baseline = BASELINE not in choice.verdicts
        self.scored: dict[str, dict[str, Scored]] = {}  # by split and system
        for split, rows in (HELD_OUT, data.held_out), (TEST, data.of("test")):
            if rows.any():
                found = {one.system: scored(one, split, rows) for one in choice.candidates}
                baseline = {BASELINE: self.majority(rows)} if self.adds_baseline else {}
                self.scored[split] = found | baseline
        run = self.scored[HELD_OUT]
        self.untested = [
            f"{system} was not compared with {rival}, which was not run on these posts."
            for system, rival in requests.compare_with.items()
            if system in run and rival not in run
        ]
        for line in self.untested:
            log.warning(line)

    def majority(self, rows: np.ndarray) -> Scored:
        """It gives every post the commonest label of the training posts."""
        baseline = Scored({}, {})
        for head in self.data.facts.heads:
            gold = self.data.gold(head)
            commonest = pd.Series(gold[self.data.of("train")]).mode()[0]
            labels = baseline.labels[head.name] = np.full(rows.sum(), commonest, object)
            baseline.measures[head.name] = measures.measure(head, gold[rows], Predictions(labels))
        return baseline

    def pairs(self) -> list[tuple[str, str]]:
        """The requested ones, and the chosen system against each other one."""
        run = self.scored[HELD_OUT]
        wanted = [*self.requests.compare_with.items(), *self.requests.comparisons]
        wanted += [(self.chosen, rival) for rival in run]
        pairs: dict[frozenset[str], tuple[str, str]] = {}
        for system, rival in wanted:
            if system != rival and system in run and rival in run:
                pairs.setdefault(frozenset((system, rival)), (system, rival))
        return list(pairs.values())

    def claims(self, head: Head) -> Iterator[tuple[str, str, Estimate]]:
        for split, found in self.scored.items():
            for system, rival in self.pairs():
                first, second = found[system], found[rival]
                lead = (
                    first.measures[head.name]["macro_f1"] - second.measures[head.name]["macro_f1"]
                )
                telling = int((first.labels[head.name] != second.labels[head.name]).sum())
                measured = ", ".join(filter(None, [f"{system} − {rival}", head.column, split]))
                if not np.isnan(lead.value):
                    yield f"{system} beats {rival}", measured, Lead(lead.values, telling)

    def table(self) -> pd.DataFrame:
        return paired_tests(claim for head in self.data.facts.heads for claim in self.claims(head))


def scored(one: Candidate, split: str, rows: np.ndarray) -> Scored:
    labels = {head.name: decision.labels(head, one.predicted(head, rows)) for head in one.heads}
    return Scored(labels, one.on_test if split == TEST else one.measures)
