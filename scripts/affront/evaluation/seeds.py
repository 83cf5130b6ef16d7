"""What the choice of seeds adds to the uncertainty of a mean over them.

Two margins are added in quadrature (Banerjee 1961): the bootstrap's for the posts, and Student's
for the seeds. Seeds also differ just by disagreeing on single posts. The bootstrap has counted that
part already, so it is taken off the seeds' margin.
"""

from collections.abc import Mapping
from functools import cache

import numpy as np
from scipy.special import ndtr, stdtrit

# For each set of seeds, how far each seed (down) is from their mean, on the sample and on each
# resample (across). Systems with the same set are compared seed by seed, so what their runs share
# cancels. Other sets count as independent.
type Deviations = Mapping[tuple[int, ...], np.ndarray]

LEVELS = np.linspace(0, 8, 1601)  # of confidence, as normal quantiles
Z_95 = 1.96


@cache
def student_quantiles(seeds: int) -> np.ndarray:
    return -stdtrit(seeds - 1, ndtr(-LEVELS))


def squared_margins(deviations: Deviations) -> np.ndarray:
    """What the seeds add, at each of the LEVELS."""
    total = np.zeros_like(LEVELS)
    for seeds, rows in deviations.items():
        if (count := len(seeds)) > 1:
            between_seeds = rows[:, 0].var(ddof=1)
            counted = rows[:, 1:].var(axis=1).sum() / (count - 1)
            added = student_quantiles(count) ** 2 * between_seeds - LEVELS**2 * counted
            total += added.clip(min=0) / count
    return total


def margin(deviations: Deviations) -> float:
    """What the seeds add to a 95% interval."""
    return float(np.interp(Z_95, LEVELS, squared_margins(deviations)) ** 0.5)


def p_value(difference: float, posts_error: float, deviations: Deviations) -> float:
    """One less the confidence at which the interval reaches zero."""
    margins = np.maximum.accumulate((LEVELS * posts_error) ** 2 + squared_margins(deviations))
    return float(2 * ndtr(-np.interp(difference**2, margins, LEVELS)))
