"""Choosing a threshold in a user's own terms, from the scores of held-out posts."""

import numpy as np
import pandas as pd

from affront.evaluation.metrics import Z, wilson
from affront.training.options import Target

FEWEST_FLAGGED = 10  # the precision of fewer posts foretells nothing
# Steps of .001, and finer ones at both ends, where a confident model puts most of its scores.
_END = np.concatenate([np.arange(1, 100) / 10**places for places in (4, 5, 6)])
CANDIDATES = np.unique(np.concatenate([np.arange(1001) / 1000, _END, 1 - _END]).round(6))


def at_least(scores: np.ndarray) -> np.ndarray:
    return len(scores) - np.searchsorted(np.sort(scores), CANDIDATES)


def operating_points(scores: np.ndarray, is_positive: np.ndarray) -> pd.DataFrame:
    """Precision, recall and the share flagged, at every threshold."""
    found, flagged = at_least(scores[is_positive]), at_least(scores)
    shares = {
        "precision": (found, flagged),
        "recall": (found, is_positive.sum()),
        "queue": (flagged, len(scores)),
    }
    columns = {"threshold": CANDIDATES}
    for name, (hits, total) in shares.items():
        columns[name] = hits / np.maximum(total, 1)
        columns[f"{name}_low"], columns[f"{name}_high"] = wilson(hits, total)
    missed, kept = is_positive.sum() - found, len(scores) - flagged
    f1_of_rest = 2 * (kept - missed) / np.maximum(kept + (~is_positive).sum(), 1)
    columns["macro_f1"] = (2 * found / (flagged + is_positive.sum()) + f1_of_rest) / 2
    return pd.DataFrame(columns | {"flagged": flagged, "positives": is_positive.sum()})


def choose(
    points: pd.DataFrame, target: Target | None, queue_scores: np.ndarray
) -> tuple[pd.Series, bool]:
    """The row that serves the target, and whether the target is met there.

    A minimum counts as met only if the whole interval is above it. Otherwise a threshold that was
    just lucky on these posts would be chosen, and miss on new ones half of the time.
    """
    if target is None:
        best = points[points["macro_f1"] == points["macro_f1"].max()]
        middle = (best["threshold"].min() + best["threshold"].max()) / 2
        return best.iloc[(best["threshold"] - middle).abs().argmin()], True
    if target.name == "review_share":
        within = points[at_least(queue_scores) <= target.value * len(queue_scores)]
        return (within.iloc[0], True) if len(within) else (points.iloc[-1], False)
    by_recall = target.name == "min_recall"
    low = points["recall_low" if by_recall else "precision_low"]
    good = points[low >= min(target.value, low.max())]
    return good.iloc[-1 if by_recall else 0], bool(low.max() >= target.value)


def growth_needed(points: pd.DataFrame, target: Target) -> float:
    """By what factor the labels must grow to show a minimum, if the new ones are like the old.

    It is infinite if no threshold does better than the minimum even on these posts.
    """
    by_recall = target.name == "min_recall"
    share, total = points[
        ["recall", "positives"] if by_recall else ["precision", "flagged"]
    ].T.values
    above = (share > target.value) & (by_recall | (total >= FEWEST_FLAGGED))
    # Wilson's interval ends at the minimum when the total is this.
    needed = Z**2 * target.value * (1 - target.value) / (share[above] - target.value) ** 2
    return float(np.min(needed / total[above], initial=np.inf))
