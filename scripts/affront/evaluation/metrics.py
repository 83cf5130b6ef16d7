"""Scores from any stack of confusion matrices, which have gold down and predicted across."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

CALIBRATION_BINS = 10


def cells(gold: pd.Series, predicted: pd.Series, classes: Sequence[str]) -> np.ndarray:
    """One row for each post, with a 1 in its cell of the flattened confusion matrix."""
    codes = pd.Index(classes)
    flat = codes.get_indexer(gold) * len(classes) + codes.get_indexer(predicted)
    return np.eye(len(classes) ** 2, dtype=np.float32)[flat]


def confusion(gold: pd.Series, predicted: pd.Series, classes: Sequence[str]) -> np.ndarray:
    return cells(gold, predicted, classes).sum(axis=0).reshape(len(classes), -1).astype(int)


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
