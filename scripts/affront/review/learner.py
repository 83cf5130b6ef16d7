"""Logistic regression whose prior is the model itself: with little evidence, little changes."""

from dataclasses import dataclass

import numpy as np

from affront.models.feedback import chances

# The prior's standard deviations, in log-odds, for a typical post. They were chosen on dev splits.
INTERCEPT, OF_SCORES, OF_VECTOR = 2.0, 1.0, 2.0
# A fine-tuned vector varies mostly with the score. Partial whitening lets the rest of it count.
WHITENING = 0.15
ANCHORS, ANCHORS_WORTH = 500, 10  # so many posts count as so many decisions
SMALLEST_VARIANCE = 1e-3  # as a share of the mean


@dataclass
class Fit:
    weights: np.ndarray
    intercept: float
    held_out: np.ndarray  # each post's chance of removal, had its own decision been left out


def fit(
    features: np.ndarray, removed: np.ndarray, counts: np.ndarray, pool: np.ndarray, scores: int
) -> Fit:
    """`counts` weighs the decisions. `pool` has the features of typical posts, decided or not.

    The first `scores` features are log-odds, of which the very first is the one to correct.
    """
    from scipy.linalg import block_diag
    from scipy.optimize import minimize

    origin = pool.mean(axis=0, dtype=float)
    blocks = zip(np.hsplit(pool - origin, [scores]), (OF_SCORES, OF_VECTOR), strict=True)
    basis = block_diag(*(spread * whitening(block) for block, spread in blocks if block.size))
    # Typical posts with the model's own scores as labels. Without them, removing ten posts that a
    # search had found would raise the score of every post.
    anchors, decisions = pool[:ANCHORS], len(features)
    features, removed = np.vstack([features, anchors]), np.append(removed, chances(anchors[:, 0]))
    counts = np.append(counts, np.full(len(anchors), ANCHORS_WORTH / len(anchors)))
    # In these coordinates the prior is a standard normal.
    design = np.column_stack([(features - origin) @ basis, np.full(len(features), INTERCEPT)])
    offset = features[:, 0].astype(float)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = offset + design @ weights
        value = counts @ (np.logaddexp(0, odds) - removed * odds) + weights @ weights / 2
        return value, design.T @ (counts * (chances(odds) - removed)) + weights

    best = minimize(loss, np.zeros(design.shape[1]), jac=True, method="L-BFGS-B").x
    weights = basis @ best[:-1]
    held_out = left_out(design, offset + design @ best, removed, counts)[:decisions]
    return Fit(weights, float(INTERCEPT * best[-1] - origin @ weights), chances(held_out))


def whitening(centred: np.ndarray) -> np.ndarray:
    """A basis in which the posts' mean squared length is 1, unless they are all alike."""
    variances, directions = np.linalg.eigh(centred.T @ centred / len(centred))
    variances = variances.clip(0) + SMALLEST_VARIANCE * variances.mean() + 1e-6
    scales = variances**-WHITENING
    return directions * scales / np.sqrt(variances @ scales**2)


def left_out(
    design: np.ndarray, odds: np.ndarray, removed: np.ndarray, counts: np.ndarray
) -> np.ndarray:
    """Approximate leave-one-out log-odds: one Newton step away from each decision."""
    fitted = chances(odds)
    curvature = counts * fitted * (1 - fitted)
    covariance = np.linalg.inv((design.T * curvature) @ design + np.eye(design.shape[1]))
    variance = ((design @ covariance) * design).sum(axis=1)
    return odds + counts * (fitted - removed) * variance / (1 - curvature * variance)
