"""Scores from any stack of confusion matrices, which have gold down and predicted across."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

CALIBRATION_BINS = 10
Z = 1.96

type Labels = pd.Series | np.ndarray


def cells(gold: Labels, predicted: Labels, classes: Sequence[str]) -> np.ndarray:
    """A row for each post, with a 1 in its cell of the flat confusion matrix if it has a label."""
    rows, columns = (pd.Index(classes).get_indexer(labels) for labels in (gold, predicted))
    found = np.zeros((len(rows), len(classes) ** 2), bool)
    found[np.arange(len(rows)), rows * len(classes) + columns] = rows >= 0
    return found


def confusion(gold: Labels, predicted: Labels, classes: Sequence[str]) -> np.ndarray:
    return cells(gold, predicted, classes).sum(axis=0).reshape(len(classes), -1)


def wilson(hits: np.ndarray, total: np.ndarray | float) -> tuple[np.ndarray, np.ndarray]:
    """The 95% interval of a proportion; 0 to 1 where the total is zero."""
    centre = (hits + Z**2 / 2) / (total + Z**2)
    spread = Z * np.sqrt(hits * (total - hits) / np.maximum(total, 1) + Z**2 / 4) / (total + Z**2)
    return (centre - spread).clip(0), (centre + spread).clip(max=1)


def ratio(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    """Zero where the whole is zero, as in the shared task's scorer."""
    return np.asarray(part, np.float64) / np.maximum(whole, 1e-12)


def hits(matrices: np.ndarray) -> np.ndarray:
    return np.diagonal(matrices, axis1=-2, axis2=-1)


def f1(matrices: np.ndarray) -> np.ndarray:
    return ratio(2 * hits(matrices), matrices.sum(-1) + matrices.sum(-2))


def macro_f1(matrices: np.ndarray) -> np.ndarray:
    return f1(matrices).mean(-1)


def accuracy(matrices: np.ndarray) -> np.ndarray:
    return ratio(hits(matrices).sum(-1), matrices.sum((-1, -2)))


def describe(matrix: np.ndarray, classes: Sequence[str]) -> dict[str, Any]:
    per_class = {
        "precision": ratio(hits(matrix), matrix.sum(0)),
        "recall": ratio(hits(matrix), matrix.sum(1)),
        "f1": f1(matrix),
    }
    return {
        "macro_f1": round(float(macro_f1(matrix)), 4),
        "accuracy": round(float(accuracy(matrix)), 4),
        "classes": list(classes),
        "confusion": matrix.tolist(),
    } | {name: values.round(4).tolist() for name, values in per_class.items()}


def calibration_error(probabilities: np.ndarray, is_gold: np.ndarray) -> float:
    """The mean gap between confidence and accuracy, over ten equal bins of confidence."""
    confidence, likeliest = probabilities.max(axis=1), probabilities.argmax(axis=1)
    gaps = confidence - is_gold[np.arange(len(is_gold)), likeliest]
    bins = np.minimum((confidence * CALIBRATION_BINS).astype(int), CALIBRATION_BINS - 1)
    return float(np.abs(np.bincount(bins, gaps)).sum() / len(gaps))
