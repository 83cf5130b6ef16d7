"""Fitting the linear model, to hard or soft targets."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

from affront.models.base import Examples, Job, softmax
from affront.models.linear import WEIGHTS, Linear
from affront.models.manifest import Passages
from affront.text.ngrams import BUCKETS, Features
from affront.text.words import Words
from affront.training.augmentation import Augmenter
from affront.training.calibration import Calibrated

ITERATIONS = 150
PHRASES = Passages("phrase", 0.25, 1.25)  # in a longer passage, harmless words outweigh an insult


@dataclass
class TrainableLinear(Calibrated, Linear):
    penalty: float
    noise: float
    lessons: bool  # whether it adds synthetic posts

    def learn(self, examples: Examples, job: Job) -> None:
        # Unless one passage can decide, a post is scored as it was learned: whole.
        self.passages = PHRASES if self.heads[0].pooling == "max" else None
        texts, targets = Augmenter(examples, job, self.heads, self.noise, self.lessons).epoch()
        features, used = in_used_buckets(Features.of(Words.of(texts)))
        fitted = np.hstack([self.solve(features, targets[:, columns]) for columns in self.columns])
        self.weights = np.zeros((BUCKETS + 1, targets.shape[1]), np.float32)
        self.weights[np.append(used, BUCKETS)] = fitted.astype(np.float16)  # as they are saved

    def solve(self, features: Features, targets: np.ndarray) -> np.ndarray:
        """One head's weights, with the intercept as the last row."""
        mass = targets.sum(axis=1, keepdims=True)
        frequency = np.append(features.transposed_times(mass), mass.sum())[:, None]
        # Steps in rare buckets have to be larger, or L-BFGS takes thousands of iterations.
        step = (frequency / 4 + self.penalty) ** -0.5
        penalties = np.append(np.full(len(step) - 1, self.penalty), 0)[:, None]

        def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
            weights = flat.reshape(len(step), -1) * step
            probabilities = softmax(features.times(weights[:-1].astype(np.float32)) + weights[-1])
            errors = (probabilities * mass - targets).astype(np.float32)
            gradient = np.vstack([features.transposed_times(errors), errors.sum(axis=0)])
            entropy = -(targets * np.log(probabilities + 1e-30)).sum()
            total = entropy + (penalties * weights**2).sum() / 2
            return total, ((gradient + penalties * weights) * step).ravel()

        start = np.zeros(len(step) * targets.shape[1])
        options = {"maxiter": ITERATIONS, "maxcor": 5, "ftol": 1e-6}
        best = minimize(loss, start, jac=True, method="L-BFGS-B", options=options).x
        return best.reshape(len(step), -1) * step

    def save(self, folder: Path) -> None:
        super().save(folder)
        np.save(folder / WEIGHTS, self.weights.astype(np.float16))


def in_used_buckets(features: Features) -> tuple[Features, np.ndarray]:
    """A few thousand posts use few of the buckets, and each step of the solver touches them all."""
    used = np.flatnonzero(features.transposed_times(np.ones((features.counts.shape[0], 1))))

    def narrowed(matrix: csr_array) -> csr_array:
        return matrix[:, used]

    return Features(features.counts, narrowed(features.spellings), narrowed(features.pairs)), used
