"""The interface that every model has: fit, predict, save, load."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np

from affront.heads import Head
from affront.models.manifest import Passages

Posts = Any  # one entry per post, as the model's view has it: text, tokens or vectors


@dataclass
class Examples:
    """Posts, and each head's labels for them: None where a label is unknown or does not apply."""

    posts: Posts
    by_head: Mapping[str, np.ndarray]

    @property
    def labels(self) -> np.ndarray:
        """The labels of the first head, which is the only one for most models."""
        return next(iter(self.by_head.values()))


@dataclass
class Job:
    """What training may use beside the examples."""

    seed: int = 1
    validation: Examples | None = None
    files: Mapping[str, Sequence[Path]] = field(default_factory=dict)  # encoders, lexicons, ...
    checkpoints: Path | None = None  # a folder that outlives a kill


@dataclass
class Predictions:
    labels: np.ndarray
    probabilities: dict[str, np.ndarray] = field(default_factory=dict)

    @classmethod
    def from_probabilities(cls, classes: Sequence[str], probabilities: np.ndarray) -> Self:
        labels = np.array(classes, dtype=object)[probabilities.argmax(axis=1)]
        return cls(labels, dict(zip(classes, probabilities.T, strict=True)))

    def take(self, rows: np.ndarray) -> Self:
        some = {label: np.asarray(values)[rows] for label, values in self.probabilities.items()}
        return type(self)(np.asarray(self.labels, dtype=object)[rows], some)


class Predictor(ABC):
    """The half of a model that scoring needs."""

    classes: dict[str, list[str]]  # each head's labels, sorted; set before `fit` and `load`
    concurrency = 1  # how many threads gain from calling `predict` at once, and safely can
    has_vectors = False  # whether it can also describe a post by a vector

    @property
    def labels(self) -> list[str]:
        """The labels of the first head."""
        return next(iter(self.classes.values()))

    @abstractmethod
    def predict(self, posts: Posts) -> Predictions:
        """Label each post, with no regard to the others."""

    @abstractmethod
    def load(self, folder: Path) -> None: ...

    def predict_heads(self, posts: Posts) -> dict[str, Predictions]:
        return {next(iter(self.classes)): self.predict(posts)}


class Model(Predictor):
    """A classifier whose constructor takes its settings, as keywords."""

    @abstractmethod
    def fit(self, examples: Examples, job: Job) -> None: ...

    @abstractmethod
    def save(self, folder: Path) -> None:
        """Write all that `fit` learned into an existing folder, without pickle."""


class MultiHead(Predictor):
    """A class that serves several heads at once. With any other, each head gets a model."""

    heads: Sequence[Head]  # set with `classes`
    passages: Passages | None = None  # how it cuts long posts

    @abstractmethod
    def predict_heads(self, posts: Posts) -> dict[str, Predictions]: ...

    def predict(self, posts: Posts) -> Predictions:
        return self.predict_heads(posts)[self.heads[0].name]


def one_hot(labels: np.ndarray, classes: Sequence[str]) -> np.ndarray:
    """Training targets; all zero for a post with no label."""
    return (labels[:, None] == np.array(classes, dtype=object)).astype(np.float32)


def softmax(logits: np.ndarray) -> np.ndarray:
    weights = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)
