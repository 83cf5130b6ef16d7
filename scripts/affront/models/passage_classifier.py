"""What joint, compact and linear share: one normaliser, long posts read whole, calibration."""

from abc import abstractmethod
from pathlib import Path

import numpy as np

from affront.files import read_json
from affront.heads import Head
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

    def cut(self, posts: Words) -> tuple[Words, np.ndarray]:
        """The passages, and for each the number of its post."""
        return cut(posts, self.passages.length) if self.passages else (posts, np.arange(len(posts)))

    def read(self, posts: Words) -> np.ndarray:
        """The logits of each normalised post, however long."""
        passages, owners = self.cut(posts)
        return self.pool(self.logits(passages).astype(np.float64), owners)

    def read_with_vectors(self, posts: Words) -> tuple[np.ndarray, np.ndarray]:
        """`read`, and from the same pass a vector for each post, if the class `has_vectors`."""
        raise NotImplementedError

    def log_odds(self, logits: np.ndarray, head: int = 0) -> np.ndarray:
        """Of a head's likeliest positive label against its likeliest other."""
        own, positive = logits[:, self.columns[head]], positive_labels(self.heads[head])
        return own[:, positive].max(axis=1) - own[:, ~positive].max(axis=1)

    def pool(self, logits: np.ndarray, owners: np.ndarray) -> np.ndarray:
        """From passages to posts. Any head but a category reads the same ones as the first."""
        if self.passages is None:
            return logits
        by_mean = self.heads[0].pooling == "mean"
        pooled = mean_by_owner(logits, owners) if by_mean else logits[self.worst(logits, owners)]
        doublings = np.log2(np.bincount(owners))
        discounts = np.minimum(self.passages.discount * doublings, self.passages.max_discount)
        for at, (head, columns) in enumerate(zip(self.heads, self.columns, strict=True)):
            if head.category:
                pooled[:, columns] = logits[self.worst(logits, owners, at), columns]
            if head.category or not (at or by_mean):
                pooled[:, columns] -= discounts[:, None] * positive_labels(head)
        return pooled

    def worst(self, logits: np.ndarray, owners: np.ndarray, head: int = 0) -> np.ndarray:
        """For each post, the number of the passage that a head finds worst."""
        posts, odds = owners.max(initial=-1) + 1, self.log_odds(logits, head)
        highest, rows = np.full(posts, -np.inf), np.zeros(posts, int)
        np.maximum.at(highest, owners, odds)
        candidates = np.flatnonzero(odds == highest[owners])
        np.maximum.at(rows, owners[candidates], candidates)
        return rows

    def predict_normalised(self, posts: Words) -> dict[str, Predictions]:
        return self.calibrated(self.read(posts))

    def calibrated(self, logits: np.ndarray) -> dict[str, Predictions]:
        logits = logits * self.scale + self.bias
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


def positive_labels(head: Head) -> np.ndarray:
    return np.array([label in head.positive for label in head.labels])


def mean_by_owner(values: np.ndarray, owners: np.ndarray) -> np.ndarray:
    counts = np.bincount(owners)
    totals = np.zeros((len(counts), values.shape[1]))
    np.add.at(totals, owners, values)
    return totals / counts[:, None]
