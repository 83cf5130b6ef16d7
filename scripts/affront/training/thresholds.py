"""Choosing a threshold in a user's own terms, from out-of-fold scores."""

import numpy as np
import pandas as pd

Z = 1.96
CANDIDATES = np.arange(1001) / 1000
ROUNDING = 0.0005  # scores are stored to three decimals, so a threshold takes in this much below it


def wilson(hits: np.ndarray, total: np.ndarray | int) -> tuple[np.ndarray, np.ndarray]:
    """The 95% interval of a proportion; 0 to 1 where the total is zero."""
    centre = (hits + Z**2 / 2) / (total + Z**2)
    spread = Z * np.sqrt(hits * (total - hits) / np.maximum(total, 1) + Z**2 / 4) / (total + Z**2)
    return (centre - spread).clip(0), (centre + spread).clip(max=1)


def at_least(scores: np.ndarray) -> np.ndarray:
    return len(scores) - np.searchsorted(np.sort(scores), CANDIDATES - ROUNDING)


def operating_points(
    scores: np.ndarray, is_positive: np.ndarray, queue_scores: np.ndarray
) -> pd.DataFrame:
    """Precision, recall and the share flagged of `queue_scores`, at every threshold."""
    found, flagged = at_least(scores[is_positive]), at_least(scores)
    shares = {
        "precision": (found, flagged),
        "recall": (found, is_positive.sum()),
        "queue": (at_least(queue_scores), len(queue_scores)),
    }
    columns = {"threshold": CANDIDATES}
    for name, (hits, total) in shares.items():
        columns[name] = hits / np.maximum(total, 1)
        columns[f"{name}_low"], columns[f"{name}_high"] = wilson(hits, total)
    missed, kept = is_positive.sum() - found, len(scores) - flagged
    f1_of_rest = 2 * (kept - missed) / np.maximum(kept + (~is_positive).sum(), 1)
    columns["macro_f1"] = (2 * found / (flagged + is_positive.sum()) + f1_of_rest) / 2
    return pd.DataFrame(columns)


def cut_off(point: pd.Series) -> float:
    return round(float(point["threshold"]) - ROUNDING, 4)


def most_balanced(points: pd.DataFrame) -> pd.Series:
    """The row with the best macro-F1; the middle one, if several share it."""
    best = np.flatnonzero(points["macro_f1"] == points["macro_f1"].max())
    return points.iloc[best[len(best) // 2]]


def choose(points: pd.DataFrame, targets: dict[str, float | None]) -> tuple[pd.Series, bool]:
    """The row that serves the target, and whether the target is met there.

    A minimum counts as met only if the whole interval is above it. Otherwise a threshold that was
    just lucky on these posts would be chosen, and miss on new ones half of the time.
    """
    if share := targets["review_share"]:
        within = points[points["queue"] <= share]
        return (within.iloc[0], True) if len(within) else (points.iloc[-1], False)
    for name, side in ("recall", -1), ("precision", 0):
        if minimum := targets[f"min_{name}"]:
            low = points[f"{name}_low"]
            return points[low >= min(minimum, low.max())].iloc[side], bool(low.max() >= minimum)
    return most_balanced(points), True
