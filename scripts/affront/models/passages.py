"""What joint, compact and linear share: one normaliser, long posts read whole, calibration."""

from abc import abstractmethod
from pathlib import Path

import numpy as np

from affront.files import read_json, write_json
from affront.models.base import Examples, Job, Model, Posts, Predictions, softmax
from affront.text.normaliser import normalise
from affront.text.passages import INTO_TWEETS
from affront.text.words import Words


class Levels(Model):
    """A model of one task or several, whose logits lie side by side in the tasks' order."""

    cutting = INTO_TWEETS
    slack = 0.0  # the macro-F1 on dev A that it may give up to catch more offences
    scale: np.ndarray  # these two calibrate the logits
    bias: np.ndarray
    leaning: np.ndarray  # added to choose the label: it favours rare classes, as macro-F1 does

    @abstractmethod
    def learn(self, examples: Examples, job: Job) -> None: ...

    @abstractmethod
    def logits(self, passages: Words) -> np.ndarray: ...

    @property
    def class_counts(self) -> list[int]:
        return [len(classes) for classes in self.classes.values()]

    @property
    def columns(self) -> dict[str, slice]:
        ends = np.cumsum(self.class_counts)
        return {
            task: slice(end - count, end)
            for task, end, count in zip(self.classes, ends, self.class_counts, strict=True)
        }

    def fit(self, examples: Examples, job: Job) -> None:
        self.learn(examples, job)
        width = sum(self.class_counts)
        self.scale, self.bias, self.leaning = np.ones(width), np.zeros(width), np.zeros(width)
        if job.validation is None:
            return
        from affront.training.calibration import calibrate

        logits = self.read(normalise(job.validation.posts))
        for task, columns in self.columns.items():
            slack = self.slack if task == "a" else 0
            self.scale[columns], self.bias[columns], self.leaning[columns] = calibrate(
                logits[:, columns], job.validation.levels[task], self.classes[task], slack
            )

    def read(self, posts: Words) -> np.ndarray:
        """The logits of each normalised post, however long."""
        passages, owners = self.cutting.cut(posts)
        return self.pool(self.logits(passages).astype(np.float64), owners)

    def pool(self, logits: np.ndarray, owners: np.ndarray) -> np.ndarray:
        """From passages to posts: the most offensive one, or for other labels the mean."""
        if "a" not in self.classes:
            return mean_by_owner(logits, owners)
        counts = np.bincount(owners)
        offence = logits[:, 1] - logits[:, 0]  # OFF against NOT
        highest, rows = np.full(len(counts), -np.inf), np.zeros(len(counts), int)
        np.maximum.at(highest, owners, offence)
        candidates = np.flatnonzero(offence == highest[owners])
        np.maximum.at(rows, owners[candidates], candidates)
        worst = logits[rows]
        worst[:, 1] -= self.cutting.allowances(counts)
        return worst

    def predict_normalised(self, posts: Words) -> dict[str, Predictions]:
        logits = self.read(posts) * self.scale + self.bias
        levels = {}
        for task, columns in self.columns.items():
            classes = self.classes[task]
            chosen = (logits[:, columns] + self.leaning[columns]).argmax(axis=1)
            probabilities = dict(zip(classes, softmax(logits[:, columns]).T, strict=True))
            levels[task] = Predictions(np.array(classes, dtype=object)[chosen], probabilities)
        return levels

    def predict_levels(self, posts: Posts) -> dict[str, Predictions]:
        return self.predict_normalised(normalise(posts))

    def predict(self, posts: Posts) -> Predictions:
        return next(iter(self.predict_levels(posts).values()))

    def save(self, folder: Path) -> None:
        fitted = {name: getattr(self, name).tolist() for name in ("scale", "bias", "leaning")}
        write_json(folder / "calibration.json", fitted)

    def load(self, folder: Path) -> None:
        fitted = read_json(folder / "calibration.json")
        self.scale, self.bias, self.leaning = (
            np.array(fitted[name]) for name in ("scale", "bias", "leaning")
        )


def mean_by_owner(values: np.ndarray, owners: np.ndarray) -> np.ndarray:
    counts = np.bincount(owners)
    totals = np.zeros((len(counts), values.shape[1]))
    np.add.at(totals, owners, values)
    return totals / counts[:, None]
