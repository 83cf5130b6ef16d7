"""The bootstrap over posts. Splits of one size share their resamples, so comparisons are paired."""

import math
import sys
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import lru_cache
from itertools import groupby, islice
from typing import Any, Self

import numpy as np

from affront.evaluation import seeds

RESAMPLES = 4000
BLOCK = 1000  # posts; larger splits are resampled block by block, in bounded memory
BLOCKS_AT_ONCE = 32  # in one product, since reading the draws takes longer than multiplying


@lru_cache(16)
def block_weights(size: int) -> np.ndarray:
    """How often each resample draws each post. The first row is the sample itself."""
    draws = np.random.default_rng(size).integers(size, size=(RESAMPLES, size))
    counts = np.bincount(
        (draws + size * np.arange(RESAMPLES)[:, None]).ravel(), minlength=draws.size
    )
    return np.vstack([np.ones(size), counts.reshape(RESAMPLES, size)]).astype(np.float32)


def totals(values: np.ndarray) -> np.ndarray:
    """Each resample's column sums of a matrix that has one row for each post."""
    blocks = -(-len(values) // BLOCK)
    rng, sums = np.random.default_rng(0), np.zeros((1 + RESAMPLES, values.shape[1]), np.float32)
    # A block takes every nth post, so that a sorted file does not make the blocks into strata.
    parts = (values[block::blocks].astype(np.float32) for block in range(blocks))
    for size, alike in groupby(parts, len):
        while some := list(islice(alike, BLOCKS_AT_ONCE)):
            # Blocks share their draws, each in an order of its own, so they are still independent.
            for drawn in np.hsplit(block_weights(size) @ np.hstack(some), len(some)):
                sums += drawn[np.append(0, 1 + rng.permutation(RESAMPLES))]
    return sums


@dataclass(frozen=True)
class Estimate:
    """A statistic on the sample (the first value) and on each resample."""

    values: np.ndarray
    _: KW_ONLY
    deviations: seeds.Deviations = field(default_factory=dict)  # if it is a mean over seeds
    limits: tuple[float, float] = (-math.inf, math.inf)

    @classmethod
    def share(cls, hits: np.ndarray, among: np.ndarray) -> Self:
        sums = totals(np.column_stack([hits * among, among]))
        return cls(sums[:, 0] / np.maximum(sums[:, 1], 1))

    @property
    def value(self) -> float:
        return float(self.values[0])

    @property
    def posts_interval(self) -> tuple[float, float]:
        low, high = np.percentile(self.values[1:], [2.5, 97.5])
        return float(low), float(high)

    @property
    def interval(self) -> tuple[float, float]:
        """95%, over the posts and the seeds."""
        low, high = self.posts_interval
        if margin := seeds.margin(self.deviations):
            low = max(self.value - math.hypot(self.value - low, margin), self.limits[0])
            high = min(self.value + math.hypot(high - self.value, margin), self.limits[1])
        return low, high

    @property
    def p_value(self) -> float:
        """Two-sided, against zero. Past the last resample, a normal tail carries on."""
        tail = min((self.values[1:] <= 0).sum(), (self.values[1:] >= 0).sum())
        p, spread = min(1.0, 2 * (int(tail) + 1) / (RESAMPLES + 1)), float(self.values[1:].std())
        if spread and not tail:
            p = max(min(p, math.erfc(abs(self.value) / spread / math.sqrt(2))), sys.float_info.min)
        if any(len(own) > 1 for own in self.deviations):
            return max(p, seeds.p_value(self.value, spread, self.deviations))
        return p

    def __sub__(self, other: Estimate | float) -> Estimate:
        if isinstance(other, Estimate):
            return weighted_sum([self, other], [1, -1])
        return Estimate(self.values - other, deviations=self.deviations)

    def __neg__(self) -> Estimate:
        return weighted_sum([self], [-1])

    def columns(self, name: str) -> dict[str, Any]:
        """A difference of two systems that have other seeds gives both counts, as "3, 1"."""
        counts, (low, high) = [len(own) for own in self.deviations], self.interval
        columns = {name: self.value, "low": low, "high": high}
        if not counts:
            return columns
        return {"seeds": counts[0] if len(counts) == 1 else ", ".join(map(str, counts))} | columns


def weighted_sum(estimates: Sequence[Estimate], weights: Sequence[float]) -> Estimate:
    deviations: dict[tuple[int, ...], np.ndarray] = {}
    for estimate, weight in zip(estimates, weights, strict=True):
        for own, rows in estimate.deviations.items():
            deviations[own] = deviations.get(own, 0) + weight * rows
    terms = [weight * one.values for one, weight in zip(estimates, weights, strict=True)]
    return Estimate(np.sum(terms, axis=0), deviations=deviations)


def mean(estimates: Sequence[Estimate]) -> Estimate:
    total, count = weighted_sum(estimates, [1] * len(estimates)), len(estimates)
    deviations = {own: rows / count for own, rows in total.deviations.items()}
    return Estimate(total.values / count, deviations=deviations)


def over_seeds(scores: Mapping[int, Estimate]) -> Estimate:
    """The mean of a score, from 0 to 1, that each seed got on the same posts."""
    own = tuple(sorted(scores))
    rows = np.array([scores[seed].values for seed in own])
    return Estimate(rows.mean(axis=0), deviations={own: rows - rows.mean(axis=0)}, limits=(0, 1))


def holm(p_values: Sequence[float]) -> np.ndarray:
    order = np.argsort(p_values)
    raised = np.asarray(p_values, float)[order] * np.arange(len(order), 0, -1)
    return np.minimum(np.maximum.accumulate(raised), 1)[np.argsort(order)]
