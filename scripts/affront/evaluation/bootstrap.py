"""The bootstrap over posts. Splits of one size share their resamples, so comparisons are paired."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, islice
from typing import Self

import numpy as np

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

    @classmethod
    def share(cls, hits: np.ndarray, among: np.ndarray) -> Self:
        sums = totals(np.column_stack([hits * among, among]))
        return cls(sums[:, 0] / np.maximum(sums[:, 1], 1))

    @property
    def value(self) -> float:
        return float(self.values[0])

    @property
    def interval(self) -> tuple[float, float]:
        low, high = np.percentile(self.values[1:], [2.5, 97.5])
        return float(low), float(high)

    @property
    def p_value(self) -> float:
        """Two-sided, against zero. Past the last resample, a normal tail carries on."""
        tail = min((self.values[1:] <= 0).sum(), (self.values[1:] >= 0).sum())
        counted = min(1.0, 2 * (int(tail) + 1) / (RESAMPLES + 1))
        if tail or not (spread := float(self.values[1:].std())):
            return counted
        return min(counted, math.erfc(abs(self.value) / spread / math.sqrt(2)))

    def __sub__(self, other: "Estimate | float") -> "Estimate":
        return Estimate(self.values - (other.values if isinstance(other, Estimate) else other))

    def columns(self, name: str) -> dict[str, float]:
        return {name: self.value, "low": self.interval[0], "high": self.interval[1]}


def mean(estimates: Sequence[Estimate]) -> Estimate:
    return Estimate(np.mean([estimate.values for estimate in estimates], axis=0))


def holm(p_values: Sequence[float]) -> np.ndarray:
    order = np.argsort(p_values)
    raised = np.asarray(p_values, float)[order] * np.arange(len(order), 0, -1)
    return np.minimum(np.maximum.accumulate(raised), 1)[np.argsort(order)]
