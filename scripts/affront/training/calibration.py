"""Turning a trained network's logits into probabilities and labels, from validation posts."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from msgspec.structs import replace
from scipy.optimize import minimize
from scipy.special import expit, log_softmax

from affront.evaluation import metrics
from affront.files import write_json
from affront.heads import Head
from affront.models.base import Examples, Job, Model, one_hot
from affront.models.passage_classifier import CALIBRATION, CALIBRATION_KEYS, PassageClassifier
from affront.text.normaliser import normalise

ADJUSTMENTS = (0.0, 0.25, 0.5, 0.75, 1.0)  # multiples of -log(prior)


class Calibrated(PassageClassifier, Model):
    """The training half of joint, compact and linear."""

    f1_tolerance = 0.0  # the macro-F1 on dev that it may give up to catch more positive posts
    # By head: its logit adjustment, where there is no dev split.
    multiples: Mapping[str, float] = {}

    @abstractmethod
    def learn(self, examples: Examples, job: Job) -> None: ...

    def fit(self, examples: Examples, job: Job) -> None:
        self.learn(examples, job)
        width = sum(self.class_counts)
        self.scale, self.bias, self.adjustment = np.ones(width), np.zeros(width), np.zeros(width)
        for head, columns in zip(self.heads, self.columns, strict=True):
            if multiple := self.multiples.get(head.name):
                targets = one_hot(examples.by_head[head.name], head.labels)
                self.adjustment[columns] = multiple * rarity(targets)
        if job.validation:
            self.calibrate_on(job.validation)
        if job.validation or self.multiples:
            adjustments = (self.adjustment[columns] for columns in self.columns)
            self.heads = list(map(with_threshold, self.heads, adjustments, strict=True))

    def calibrate_on(self, validation: Examples) -> None:
        logits = self.read(normalise(validation.posts))
        for head, columns in zip(self.heads, self.columns, strict=True):
            tolerance = self.f1_tolerance if head.positive else 0
            self.scale[columns], self.bias[columns], self.adjustment[columns] = calibrate(
                logits[:, columns], validation.by_head[head.name], head.labels, tolerance
            )

    def save(self, folder: Path) -> None:
        fitted = {key: getattr(self, name).tolist() for name, key in CALIBRATION_KEYS.items()}
        write_json(folder / CALIBRATION, fitted)


def calibrate(
    logits: np.ndarray, labels: np.ndarray, classes: Sequence[str], tolerance: float = 0
) -> tuple[float, np.ndarray, np.ndarray]:
    """The likeliest scale and bias, and the logit adjustment with the best macro-F1.

    With `tolerance`, it is the largest adjustment that falls short of the best by less than that.
    """
    targets = one_hot(labels, classes)
    logits, targets = logits[targets.any(axis=1)], targets[targets.any(axis=1)]

    def loss(values: np.ndarray) -> float:
        logs = log_softmax(logits * np.exp(values[0]) + values[1:], axis=1)
        return float(values @ values - (targets * logs).sum())  # few posts: stay near no change

    values = minimize(loss, np.zeros(1 + len(classes)), method="Powell").x
    scale, bias = float(np.exp(values[0])), values[1:]

    def macro_f1(multiple: float) -> float:
        chosen = (logits * scale + bias + multiple * rarity(targets)).argmax(axis=1)
        return float(metrics.macro_f1(targets.T @ np.eye(len(classes))[chosen]))

    best = max(ADJUSTMENTS, key=macro_f1)
    close = [other for other in ADJUSTMENTS if macro_f1(other) > macro_f1(best) - tolerance]
    return scale, bias, max(close, default=best) * rarity(targets)


def rarity(targets: np.ndarray) -> np.ndarray:
    """-log(prior) of each label, from one-hot targets."""
    counts = targets.sum(axis=0) + 1
    return -np.log(counts / counts.sum())


def with_threshold(head: Head, adjustment: np.ndarray) -> Head:
    """Between two labels, a logit adjustment is a threshold."""
    if len(head.labels) != 2 or not head.positive:
        return head
    positive = head.labels.index(head.positive[0])
    threshold = expit(adjustment[1 - positive] - adjustment[positive])
    return replace(head, threshold=round(float(threshold), 6))
