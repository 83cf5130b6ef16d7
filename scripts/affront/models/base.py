"""The interface that every model has: fit, predict, save, load."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np

Posts = Any  # one entry per post, as the model's view has it: text, tokens or vectors


@dataclass
class Examples:
    """Posts, and for each task their labels: None where the task does not apply."""

    posts: Posts
    levels: Mapping[str, np.ndarray]

    @property
    def labels(self) -> np.ndarray:
        """The labels of the first task, which is the only one for most models."""
        return next(iter(self.levels.values()))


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


class Model(ABC):
    """A classifier whose constructor takes its settings, as keywords."""

    classes: dict[str, list[str]]  # each task's labels, sorted; set before `fit` and `load`

    @property
    def labels(self) -> list[str]:
        """The labels of the first task."""
        return next(iter(self.classes.values()))

    @abstractmethod
    def fit(self, examples: Examples, job: Job) -> None: ...

    @abstractmethod
    def predict(self, posts: Posts) -> Predictions:
        """Label each post, with no regard to the others."""

    @abstractmethod
    def save(self, folder: Path) -> None:
        """Write all that `fit` learned into an existing folder, without pickle."""

    @abstractmethod
    def load(self, folder: Path) -> None: ...

    def predict_levels(self, posts: Posts) -> dict[str, Predictions]:
        """Predictions by task. Models of several tasks override this."""
        return {next(iter(self.classes)): self.predict(posts)}


def one_hot(labels: np.ndarray, classes: Sequence[str]) -> np.ndarray:
    """Training targets; all zero for a post with no label."""
    return (labels[:, None] == np.array(classes, dtype=object)).astype(np.float32)


def softmax(logits: np.ndarray) -> np.ndarray:
    weights = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)
