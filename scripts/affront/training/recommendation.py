"""Setting each system's thresholds for a user's target, and recommending one system."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
from msgspec.structs import replace

from affront.errors import AffrontError
from affront.evaluation import bootstrap, measures
from affront.evaluation.bootstrap import Estimate
from affront.evaluation.paired import ALPHA
from affront.evaluation.predictions import from_table
from affront.heads import Head
from affront.models import decision
from affront.models.base import Predictions
from affront.models.folder import read_manifest
from affront.models.outputs import Outputs
from affront.training import thresholds
from affront.training.labelled_posts import LabelledPosts
from affront.training.options import Target

FASTEST_FIRST = ("majority", "linear", "lexicon", "head", "compact", "gru", "shallow", "vote")
NEGLIGIBLE = 0.02  # the most that is given up for speed, however few the labels
ENOUGH_UNLABELLED = 500  # to tell the size of a queue by

RECOMMENDED, AT_CHANCE = "recommended", "no better than chance"


@dataclass
class Threshold:
    points: pd.DataFrame
    chosen: pd.Series
    met: bool


class Candidate:
    """One system, with its thresholds set on the held-out posts."""

    def __init__(
        self,
        folder: Path,
        predictions: Mapping[str, pd.DataFrame],
        data: LabelledPosts,
        target: Target | None,
    ) -> None:
        self.folder, self.manifest, self.data = folder, read_manifest(folder), data
        self.system, self.target = self.manifest.system, target
        self.tables = {head: table.set_index("id") for head, table in predictions.items()}
        self.heads = list(data.facts.heads)
        self.thresholds: dict[str, Threshold] = {}
        check_target(target, self.heads)
        if self.heads[0].positive and self.predicted(self.heads[0], data.held_out).probabilities:
            self.heads = [self.with_threshold(head, target) for head in self.heads]
        self.measures = self.measured_on(data.held_out)

    def predicted(self, head: Head, rows: np.ndarray) -> Predictions:
        return from_table(self.tables[head.name].loc[self.data.posts["id"][rows]])

    def outputs(self, rows: np.ndarray) -> tuple[dict[str, np.ndarray], np.ndarray]:
        """As `affront score` would give them."""
        predicted = {head.name: self.predicted(head, rows) for head in self.heads}
        return Outputs(self.heads).columns(predicted)

    def with_threshold(self, head: Head, target: Target | None) -> Head:
        gold = self.data.gold(head)
        rows = self.data.held_out & pd.notna(gold)
        points = thresholds.operating_points(
            decision.scores(head, self.predicted(head, rows)),
            decision.is_positive(head, gold[rows]),
        )
        queue_scores = self.outputs(queue_rows(self.data))[0]["score"]
        chosen, met = thresholds.choose(points, target, queue_scores)
        self.thresholds[head.name] = Threshold(points, chosen, met)
        return replace(head, threshold=float(chosen["threshold"]))

    def measured_on(self, rows: np.ndarray) -> dict[str, dict[str, Estimate]]:
        return {
            head.name: measures.measure(
                head, self.data.gold(head)[rows], self.predicted(head, rows)
            )
            for head in self.heads
        }

    @cached_property
    def on_test(self) -> dict[str, dict[str, Estimate]]:
        return self.measured_on(self.data.of("test"))

    def mean(self, measure: str) -> Estimate:
        """Over the heads. One that flags nothing has no precision, which counts as 0."""
        return bootstrap.mean(
            [Estimate(np.nan_to_num(found[measure].values)) for found in self.measures.values()]
        )

    @cached_property
    def merit(self) -> Estimate:
        """Recall that is bought with too little precision is worth less than none."""
        merits = []
        for found in self.measures.values():
            merit = found[judged_by(self.target)].values
            if self.target and self.target.name == "min_precision":
                surplus = np.nan_to_num(found["precision"].values) - self.target.value
                merit = merit if surplus[0] >= 0 else surplus
            merits.append(Estimate(np.nan_to_num(merit)))
        return bootstrap.mean(merits)

    @property
    def targets_met(self) -> int:
        return sum(threshold.met for threshold in self.thresholds.values())

    @property
    def slowness(self) -> int:
        model = self.manifest.recipe.model
        return FASTEST_FIRST.index(model) if model in FASTEST_FIRST else len(FASTEST_FIRST)


def judged_by(target: Target | None) -> str:
    """Systems are compared by what the target leaves open."""
    if target is None:
        return "macro_f1"
    return "precision" if target.name == "min_recall" else "recall"


def queue_rows(data: LabelledPosts) -> np.ndarray:
    """People often label the worst posts first, so the rest say more about a queue's size."""
    unlabelled = data.of("unlabelled")
    return unlabelled if unlabelled.sum() >= ENOUGH_UNLABELLED else data.held_out


def beats_chance(auc: Estimate, tries: int) -> bool:
    """The best of several systems is the luckiest too, so alpha is divided among them."""
    return auc.value > 0.5 and (auc - 0.5).p_value < ALPHA / tries


def check_target(target: Target | None, heads: Sequence[Head]) -> None:
    if target and not heads[0].positive:
        raise AffrontError("a target needs to know which labels call for review: give --positive")


@dataclass
class Recommendation:
    candidates: list[Candidate]  # best first
    chosen: Candidate
    judged_by: str
    verdicts: dict[str, str]  # by system
    gaps: dict[str, Estimate]  # how far each is behind the best

    @property
    def is_recommended(self) -> bool:
        return self.verdicts[self.chosen.system] == RECOMMENDED


def recommend(candidates: Sequence[Candidate], target: Target | None) -> Recommendation:
    """The best for the target, or a faster one that is as good within noise."""
    verdicts: dict[str, str] = {}

    def keep(among: Sequence[Candidate], passed: Sequence[bool], verdict: str) -> list[Candidate]:
        """Those that passed, or all if none did."""
        kept = [one for one, passes in zip(among, passed, strict=True) if passes]
        verdicts.update((one.system, verdict) for one in among if one not in kept)
        return kept or list(among)

    has_threshold = [bool(one.thresholds or not target) for one in candidates]
    if not any(has_threshold):
        raise AffrontError("none of these systems gives a score to set a threshold on; add linear")
    left = keep(candidates, has_threshold, "gives no score to set a threshold on")
    left = keep(left, [beats_chance(one.mean("auc"), len(left)) for one in left], AT_CHANCE)
    most_met = max(one.targets_met for one in left)
    if target:
        left = keep(left, [one.targets_met == most_met for one in left], "misses the target")

    ranked = sorted(candidates, key=lambda one: (one not in left, -one.merit.value))
    best = ranked[0]
    gaps = {one.system: best.merit - one.merit for one in ranked}
    tied = [one for one in ranked if one in left and gaps[one.system].interval[0] <= 0]
    chosen = min(
        (one for one in tied if gaps[one.system].value <= NEGLIGIBLE), key=lambda one: one.slowness
    )
    for one in left:
        usual = "no clear difference" if one in tied else "worse"
        verdicts.setdefault(
            one.system, {best: "best, but slower", chosen: RECOMMENDED}.get(one, usual)
        )
    return Recommendation(ranked, chosen, judged_by(target), verdicts, gaps)
