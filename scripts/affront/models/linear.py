"""Logistic regression on hashed n-grams: for bulk scoring, and for any language."""

from pathlib import Path

import numpy as np

from affront.models.passage_classifier import PassageClassifier
from affront.text.ngrams import Features
from affront.text.words import Words

WEIGHTS = "weights.npy"


class Linear(PassageClassifier):
    concurrency = 4  # its work is mostly Arrow's and NumPy's, but a fifth would wait for the GIL
    weights: np.ndarray  # the last row is the intercept

    def logits(self, passages: Words) -> np.ndarray:
        return Features.of(passages).times(self.weights[:-1]) + self.weights[-1]

    def load(self, folder: Path) -> None:
        super().load(folder)
        self.weights = np.load(folder / WEIGHTS).astype(np.float32)
