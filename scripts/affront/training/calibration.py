"""Turning one task's logits into probabilities and labels, from validation posts."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.metrics import f1_score

from affront.models.base import one_hot

LEANINGS = (0.0, 0.25, 0.5, 0.75, 1.0)


def calibrate(
    logits: np.ndarray, labels: np.ndarray, classes: Sequence[str], slack: float = 0
) -> tuple[float, np.ndarray, np.ndarray]:
    """The likeliest scale and bias, and the multiple of -log(prior) with the best macro-F1.

    With `slack`, it is the largest multiple that falls short of the best by less than that.
    """
    targets = one_hot(labels, classes)
    logits, targets = logits[targets.any(axis=1)], targets[targets.any(axis=1)]

    def loss(values: np.ndarray) -> float:
        logs = log_softmax(logits * np.exp(values[0]) + values[1:], axis=1)
        return float(values @ values - (targets * logs).sum())  # few posts: stay near no change

    values = minimize(loss, np.zeros(1 + len(classes)), method="Powell").x
    scale, bias = float(np.exp(values[0])), values[1:]
    rarity = -np.log((targets.sum(axis=0) + 1) / (len(targets) + len(classes)))

    def macro_f1(leaning: float) -> float:
        chosen = (logits * scale + bias + leaning * rarity).argmax(axis=1)
        return f1_score(targets.argmax(axis=1), chosen, average="macro")

    best = max(LEANINGS, key=macro_f1)
    close = [leaning for leaning in LEANINGS if macro_f1(leaning) > macro_f1(best) - slack]
    return scale, bias, max(close, default=best) * rarity
