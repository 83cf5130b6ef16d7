"""LTL-UDE's scikit-learn classifiers over pooled word vectors."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from affront.models import fitted
from affront.models.base import Examples, Job, Model, Posts, Predictions


@dataclass
class Shallow(Model):
    classifier: str
    options: dict[str, Any]  # for the scikit-learn class
    pooling: str
    scaling: str
    resampling: str

    def pooled(self, posts: Posts) -> np.ndarray:
        words = np.maximum(posts["words"], 1)[:, None] if self.pooling == "mean" else 1
        return posts["sum"].astype(np.float64) / words

    def scaled(self, pooled: np.ndarray) -> np.ndarray:
        return (pooled - self.arrays["origin"]) / self.arrays["unit"]

    def fit(self, examples: Examples, job: Job) -> None:
        from affront.papers.ltl_ude.estimators import fit_classifier, resample

        pooled = self.pooled(examples.posts)
        origin, unit = {
            "zscore": (pooled.mean(axis=0), pooled.std(axis=0)),
            "minmax": (pooled.min(axis=0), np.ptp(pooled, axis=0)),
            "none": (np.zeros(1), np.ones(1)),
        }[self.scaling]
        self.arrays = {"origin": origin, "unit": np.where(unit > 0, unit, 1)}
        labels = examples.labels.astype(str)
        rows = resample(labels, self.resampling, job.seed)
        self.arrays |= fit_classifier(
            self.classifier, self.options, self.scaled(pooled), labels, rows, job.seed
        )

    def predict(self, posts: Posts) -> Predictions:
        features = self.scaled(self.pooled(posts))
        if self.classifier == "svm":
            return Predictions(
                np.array(self.labels, dtype=object)[fitted.svm(self.arrays, features)]
            )
        apply = fitted.trees if self.classifier in ("tree", "forest") else fitted.layers
        return Predictions.from_probabilities(self.labels, apply(self.arrays, features))

    def save(self, folder: Path) -> None:
        np.savez(folder / "classifier.npz", allow_pickle=False, **self.arrays)

    def load(self, folder: Path) -> None:
        self.arrays = dict(np.load(folder / "classifier.npz"))
