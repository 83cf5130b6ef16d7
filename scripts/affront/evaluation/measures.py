"""Precision, recall, macro-F1 and AUC, each with its resamples.

A post whose gold label is None counts for nothing. It keeps its row, so that measures of the same
posts share their resamples.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from affront.evaluation import bootstrap, metrics
from affront.evaluation.bootstrap import Estimate
from affront.heads import Head
from affront.models import decision
from affront.models.base import Predictions

MEASURES = ("precision", "recall", "macro_f1", "auc")
UNDEFINED = Estimate(np.full(1 + bootstrap.RESAMPLES, np.nan))


@dataclass(frozen=True)
class Proportion(Estimate):
    """Its interval is Wilson's: the bootstrap gives 20 of 20 no width."""

    total: float

    @property
    def posts_interval(self) -> tuple[float, float]:
        low, high = metrics.wilson(np.asarray(self.value * self.total), self.total)
        return float(low), float(high)


def proportion(hits: np.ndarray, totals: np.ndarray) -> Proportion:
    values = metrics.ratio(hits, totals)
    return Proportion(values if totals[0] else values * np.nan, float(totals[0]))


def confusions(gold: np.ndarray, labels: np.ndarray, classes: Sequence[str]) -> np.ndarray:
    """The confusion matrix of the sample, and of each resample."""
    cells = metrics.cells(gold, labels, classes)
    occurring = np.flatnonzero(cells.any(axis=0))
    counts = np.zeros((1 + bootstrap.RESAMPLES, cells.shape[1]), np.float32)
    counts[:, occurring] = bootstrap.totals(cells[:, occurring])
    return counts.reshape(-1, len(classes), len(classes))


def macro_f1(matrices: np.ndarray) -> Estimate:
    """A label that no post has, and that is never predicted, has no F1."""
    occurring = (matrices[0].sum(axis=0) + matrices[0].sum(axis=1)) > 0
    return Estimate(metrics.f1(matrices)[:, occurring].mean(axis=1))


def auc(scores: np.ndarray, positive: np.ndarray, negative: np.ndarray) -> Estimate:
    """The chance that a positive post outscores a negative one.

    Its resamples are those of each post's placement (DeLong et al. 1988), so none is sorted.
    """
    if not (positive.any() and negative.any()):
        return UNDEFINED

    def share_below(among: np.ndarray) -> np.ndarray:
        others = np.sort(scores[among])
        places = (np.searchsorted(others, scores, side) for side in ("left", "right"))
        return np.mean([*places], axis=0) / len(others)

    placements = share_below(negative), 1 - share_below(positive)
    value = placements[0][positive].mean()
    of_positive, of_negative = map(
        Estimate.share,
        (placement - value for placement in placements),
        (positive, negative),
        strict=True,
    )
    return Estimate((value + of_positive.values + of_negative.values).clip(0, 1))


def measure(head: Head, gold: np.ndarray, predicted: Predictions) -> dict[str, Estimate]:
    """With no positive label, all four are means over the labels.

    Where a system gives no scores, its labels stand in for them, and AUC is balanced accuracy.
    """
    labels, known = decision.labels(head, predicted), pd.notna(gold)
    matrices = confusions(gold, labels, head.labels)
    # Among posts of one class, a single mistake would halve it.
    found = {"macro_f1": macro_f1(matrices) if len(set(gold[known])) > 1 else UNDEFINED}

    def against_rest(positive: Sequence[str]) -> dict[str, Estimate]:
        one = Head(head.name, head.labels, tuple(positive))
        chosen, is_gold = np.isin(head.labels, positive), decision.is_positive(one, gold)
        hits = matrices[:, chosen][:, :, chosen].sum(axis=(1, 2))
        scores = decision.scores(one, predicted)
        if not predicted.probabilities:
            scores = decision.is_positive(one, labels).astype(float)
        return {
            "precision": proportion(hits, matrices[:, :, chosen].sum(axis=(1, 2))),
            "recall": proportion(hits, matrices[:, chosen].sum(axis=(1, 2))),
            "auc": auc(scores, is_gold, known & ~is_gold),
        }

    if head.positive:
        return found | against_rest(head.positive)
    each = [against_rest([label]) for label in head.labels if (gold == label).any()]
    for one in each:  # a label that is never predicted has a precision of 0, as in F1
        one["precision"] = Estimate(np.nan_to_num(one["precision"].values))
    return found | {name: bootstrap.mean([one[name] for one in each]) for name in each[0]}


def as_columns(estimates: dict[str, Estimate]) -> dict[str, float]:
    columns = {}
    for name in MEASURES:
        columns[name] = estimates[name].value
        columns[f"{name}_low"], columns[f"{name}_high"] = estimates[name].interval
    return columns
