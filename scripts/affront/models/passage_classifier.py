"""What joint, compact and linear share: one normaliser, long posts read whole, calibration."""

from abc import abstractmethod
from pathlib import Path

import numpy as np

from affront.files import read_json
from affront.models.base import MultiHead, Posts, Predictions, softmax
from affront.text.normaliser import normalise
from affront.text.passages import cut
from affront.text.words import Words

CALIBRATION = "calibration.json"
CALIBRATION_KEYS = {"scale": "scale", "bias": "bias", "adjustment": "leaning"}  # in that file


class PassageClassifier(MultiHead):
    """Its heads' logits lie side by side, in the heads' order."""

    scale: np.ndarray  # these two calibrate the logits
    bias: np.ndarray
    adjustment: np.ndarray  # logit adjustment: the label favours rare classes, as macro-F1 does

    @abstractmethod
    def logits(self, passages: Words) -> np.ndarray: ...

    @property
    def class_counts(self) -> list[int]:
        return [len(head.labels) for head in self.heads]

    @property
    def columns(self) -> list[slice]:
        ends = np.cumsum(self.class_counts)
        return [slice(end - count, end) for end, count in zip(ends, self.class_counts, strict=True)]

    @property
    def positive_columns(self) -> list[int]:
        """Those of the first head's labels that call for review."""
        return [self.labels.index(label) for label in self.heads[0].positive]

    def cut(self, posts: Words) -> tuple[Words, np.ndarray]:
        """The passages, and for each the number of its post."""
        return cut(posts, self.passages.length) if self.passages else (posts, np.arange(len(posts)))

    def read(self, posts: Words) -> np.ndarray:
        """The logits of each normalised post, however long."""
        passages, owners = self.cut(posts)
        return self.pool(self.logits(passages).astype(np.float64), owners)

    def log_odds(self, logits: np.ndarray) -> np.ndarray:
        """Of the first head's likeliest positive label against its likeliest other."""
        first, positive = logits[:, self.columns[0]], self.positive_columns
        return first[:, positive].max(axis=1) - np.delete(first, positive, axis=1).max(axis=1)

    def pool(self, logits: np.ndarray, owners: np.ndarray) -> np.ndarray:
        """From passages to posts, as the first head says. Other heads read the same passages."""
        if self.passages is None:
            return logits
        if self.heads[0].pooling == "mean":
            return mean_by_owner(logits, owners)
        counts, odds = np.bincount(owners), self.log_odds(logits)
        highest, rows = np.full(len(counts), -np.inf), np.zeros(len(counts), int)
        np.maximum.at(highest, owners, odds)
        candidates = np.flatnonzero(odds == highest[owners])
        np.maximum.at(rows, owners[candidates], candidates)
        discounts = np.minimum(self.passages.discount * np.log2(counts), self.passages.max_discount)
        worst = logits[rows]
        worst[:, self.positive_columns] -= discounts[:, None]
        return worst

    def predict_normalised(self, posts: Words) -> dict[str, Predictions]:
        logits = self.read(posts) * self.scale + self.bias
        predicted = {}
        for head, columns in zip(self.heads, self.columns, strict=True):
            chosen = (logits[:, columns] + self.adjustment[columns]).argmax(axis=1)
            probabilities = dict(zip(head.labels, softmax(logits[:, columns]).T, strict=True))
            predicted[head.name] = Predictions(np.array(head.labels, object)[chosen], probabilities)
        return predicted

    def predict_heads(self, posts: Posts) -> dict[str, Predictions]:
        return self.predict_normalised(normalise(posts))

    def load(self, folder: Path) -> None:
        fitted = read_json(folder / CALIBRATION)
        for name, key in CALIBRATION_KEYS.items():
            setattr(self, name, np.array(fitted[key]))


def mean_by_owner(values: np.ndarray, owners: np.ndarray) -> np.ndarray:
    counts = np.bincount(owners)
    totals = np.zeros((len(counts), values.shape[1]))
    np.add.at(totals, owners, values)
    return totals / counts[:, None]
