"""From a head's probabilities to the label and score that a user sees."""

import numpy as np

from affront.heads import Head
from affront.models.base import Predictions

DECIMALS = 6  # a threshold applies to the score as it is shown


def scores(head: Head, predicted: Predictions) -> np.ndarray:
    """The positive labels' total probability; with none, that of the likeliest label."""
    if not predicted.probabilities:
        return np.full(len(predicted.labels), np.nan)
    if head.positive:
        return shown(np.sum([predicted.probabilities[label] for label in head.positive], axis=0))
    return shown(np.max(list(predicted.probabilities.values()), axis=0))


def shown(probabilities: np.ndarray) -> np.ndarray:
    return np.asarray(probabilities, np.float64).round(DECIMALS)


def labels(head: Head, predicted: Predictions) -> np.ndarray:
    """The likeliest label on the post's side of the threshold."""
    if head.threshold is None:
        return np.asarray(predicted.labels, dtype=object)
    classes = np.array(list(predicted.probabilities), dtype=object)
    flagged = scores(head, predicted) >= head.threshold
    allowed = is_positive(head, classes)[:, None] == flagged
    return classes[np.where(allowed, list(predicted.probabilities.values()), -1).argmax(axis=0)]


def sides(head: Head) -> tuple[str, str]:
    """A label that does not call for review, and one that does."""
    return next(label for label in head.labels if label not in head.positive), head.positive[0]


def is_positive(head: Head, labels: np.ndarray) -> np.ndarray:
    return (labels[:, None] == np.array(head.positive, dtype=object)).any(axis=1)
