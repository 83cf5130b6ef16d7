"""A logistic regression on top of the bundled compact model, which itself stays as it is."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from affront.files import link_tree
from affront.models import fitted
from affront.models.base import Examples, Job
from affront.models.compact import Compact
from affront.models.folder import open_model
from affront.models.levels import Levels, mean_by_owner
from affront.text.normaliser import normalise
from affront.text.words import Words

STRENGTHS = (0.001, 0.003, 0.01, 0.03, 0.1, 1.0)


@dataclass
class Head(Levels):
    reads: str  # "score" only maps compact's score to the user's labels; "vector" sees its states

    def open_base(self, folder: Path) -> None:
        base = open_model(folder)
        assert isinstance(base, Compact)
        self.folder, self.base = folder, base

    def features(self, posts: Words) -> np.ndarray:
        passages, owners = self.base.cutting.cut(posts)
        width = sum(self.base.class_counts)
        outputs = self.base.run(passages, ["logits", "pooled"])
        worst = self.base.pool(outputs[:, :width].astype(np.float64), owners)
        offence = worst[:, 1:2] - worst[:, :1]
        if self.reads == "score":
            return offence
        return np.hstack([offence, mean_by_owner(outputs[:, width:], owners)])

    def learn(self, examples: Examples, job: Job) -> None:
        from sklearn.linear_model import LogisticRegression
        from sklearn.model_selection import GridSearchCV, StratifiedKFold

        self.open_base(job.files["source"][0])
        features = self.features(normalise(examples.posts))
        origin, unit = features.mean(axis=0), features.std(axis=0) + 1e-6
        unit[0] /= 5  # compact's own verdict is held back less than the rest
        labels = examples.labels.astype(str)
        folds = StratifiedKFold(3, shuffle=True, random_state=job.seed)
        search = GridSearchCV(
            LogisticRegression(max_iter=500), {"C": STRENGTHS}, scoring="neg_log_loss", cv=folds
        )
        best = search.fit((features - origin) / unit, labels).best_estimator_
        weights = best.coef_.T / unit[:, None]
        self.arrays = {"weights0": weights, "intercepts0": best.intercept_ - origin @ weights}

    def logits(self, passages: Words) -> np.ndarray:
        return np.log(fitted.layers(self.arrays, self.features(passages)) + 1e-30)

    def read(self, posts: Words) -> np.ndarray:
        return self.logits(posts)  # the features cover a long post's passages

    def save(self, folder: Path) -> None:
        super().save(folder)
        link_tree(self.folder, folder / "base")
        np.savez(folder / "head.npz", allow_pickle=False, **self.arrays)

    def load(self, folder: Path) -> None:
        super().load(folder)
        self.open_base(folder / "base")
        self.arrays = dict(np.load(folder / "head.npz"))
