"""A linear probe: a logistic regression on top of the bundled compact model."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from affront.models import fitted
from affront.models.base import Examples, Job, Model, Posts, Predictions

STRENGTHS = (0.001, 0.003, 0.01, 0.03, 0.1, 1.0)


@dataclass
class Probe(Model):
    reads: str  # "score" only maps compact's score to the user's labels; "vector" sees its states

    concurrency = 2  # as compact's

    def features(self, states: Posts) -> np.ndarray:
        return (states[:, :1] if self.reads == "score" else states).astype(np.float64)

    def fit(self, examples: Examples, job: Job) -> None:
        from sklearn.linear_model import LogisticRegression, LogisticRegressionCV
        from sklearn.model_selection import StratifiedKFold

        features = self.features(examples.posts)
        origin, unit = features.mean(axis=0), features.std(axis=0) + 1e-6
        unit[0] /= 5  # compact's own verdict is held back less than the rest
        best = LogisticRegression()  # one weight for each label cannot overfit
        if self.reads == "vector":
            best = LogisticRegressionCV(
                alphas=1 / np.array(STRENGTHS),
                l1_ratios=[0],
                cv=StratifiedKFold(3, shuffle=True, random_state=job.seed),
                scoring="neg_log_loss",
                max_iter=500,
            )
        best.fit((features - origin) / unit, examples.labels.astype(str))
        weights = best.coef_.T / unit[:, None]
        self.arrays = {"weights0": weights, "intercepts0": best.intercept_ - origin @ weights}

    def predict(self, posts: Posts) -> Predictions:
        probabilities = fitted.layers(self.arrays, self.features(posts))
        return Predictions.from_probabilities(self.labels, probabilities)

    def save(self, folder: Path) -> None:
        np.savez(folder / "head.npz", allow_pickle=False, **self.arrays)

    def load(self, folder: Path) -> None:
        self.arrays = dict(np.load(folder / "head.npz"))
