"""Logistic regression on hashed n-grams: for bulk scoring, and for any language."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from affront.models.base import Examples, Job, softmax
from affront.models.passages import Levels
from affront.text.ngrams import BUCKETS, Features
from affront.text.passages import INTO_PHRASES
from affront.text.words import Words

ITERATIONS = 150


@dataclass
class Linear(Levels):
    penalty: float
    noise: float
    lessons: bool

    cutting = INTO_PHRASES  # in a longer passage, the harmless words outweigh an insult

    def learn(self, examples: Examples, job: Job) -> None:
        from affront.training.augmentation import Curriculum

        texts, targets = Curriculum(examples, job, self.classes, self.noise, self.lessons).epoch()
        features = Features.of(Words.of(texts))
        fitted = [self.solve(features, targets[:, columns]) for columns in self.columns.values()]
        self.weights = np.hstack(fitted).astype(np.float16).astype(np.float32)  # as they are saved

    def solve(self, features: Features, targets: np.ndarray) -> np.ndarray:
        """One task's weights, with the intercept as the last row. Targets may be soft."""
        from scipy.optimize import minimize

        mass = targets.sum(axis=1, keepdims=True)
        frequency = np.append(features.transposed_times(mass), mass.sum())
        used = np.flatnonzero(frequency)
        # Steps in rare buckets have to be larger, or L-BFGS takes thousands of iterations.
        step = (frequency[used, None] / 4 + self.penalty) ** -0.5
        penalties = np.where(used < BUCKETS, self.penalty, 0)[:, None]
        weights = np.zeros((BUCKETS + 1, targets.shape[1]), np.float32)

        def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
            weights[used] = values = flat.reshape(len(used), -1) * step
            probabilities = softmax(features.times(weights[:-1]) + weights[-1].astype(np.float64))
            errors = (probabilities * mass - targets).astype(np.float32)
            gradient = np.vstack([features.transposed_times(errors), errors.sum(axis=0)])[used]
            total = (penalties * values**2).sum() / 2 - (
                targets * np.log(probabilities + 1e-30)
            ).sum()
            return total, ((gradient + penalties * values) * step).ravel()

        start = np.zeros(len(used) * targets.shape[1])
        options = {"maxiter": ITERATIONS, "maxcor": 5, "ftol": 1e-6}
        loss(minimize(loss, start, jac=True, method="L-BFGS-B", options=options).x)
        return weights

    def logits(self, passages: Words) -> np.ndarray:
        return Features.of(passages).times(self.weights[:-1]) + self.weights[-1]

    def read(self, posts: Words) -> np.ndarray:
        # Users' labels were learned from whole posts, so their posts are scored whole.
        return super().read(posts) if "a" in self.classes else self.logits(posts).astype(np.float64)

    def save(self, folder: Path) -> None:
        super().save(folder)
        np.save(folder / "weights.npy", self.weights.astype(np.float16))

    def load(self, folder: Path) -> None:
        super().load(folder)
        self.weights = np.load(folder / "weights.npy").astype(np.float32)
