"""From class probabilities to the label and score that a user sees."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from affront.models.base import Predictions


@dataclass(frozen=True)
class Decision:
    positive: Sequence[str] = ()  # the labels that call for review
    threshold: float | None = None  # on their total probability; None keeps the model's labels

    def scores(self, predicted: Predictions) -> np.ndarray:
        """The positive labels' total probability; with none, that of the likeliest label."""
        if not predicted.probabilities:
            return np.full(len(predicted.labels), np.nan)
        if self.positive:
            return np.sum([predicted.probabilities[label] for label in self.positive], axis=0)
        return np.max(list(predicted.probabilities.values()), axis=0)

    def labels(self, predicted: Predictions) -> np.ndarray:
        """The likeliest label on the post's side of the threshold."""
        if self.threshold is None:
            return predicted.labels
        classes = np.array(list(predicted.probabilities), dtype=object)
        flagged = self.scores(predicted) >= self.threshold
        allowed = np.isin(classes, list(self.positive))[:, None] == flagged
        return classes[np.where(allowed, list(predicted.probabilities.values()), -1).argmax(axis=0)]
