"""Applying fitted classifiers from plain arrays, which outlive any version of scikit-learn."""

from collections.abc import Callable, Mapping

import numpy as np

from affront.models.base import softmax

Arrays = Mapping[str, np.ndarray]

KERNEL_ROWS = 1000
ACTIVATIONS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "identity": lambda values: values,
    "logistic": lambda values: (1 + np.tanh(values / 2)) / 2,
    "relu": lambda values: np.maximum(values, 0),
    "tanh": np.tanh,
}


def rbf(left: np.ndarray, right: np.ndarray, gamma: float) -> np.ndarray:
    kernel = left @ (2 * gamma * right.T)
    kernel -= gamma * (left**2).sum(axis=1)[:, None]
    kernel -= gamma * (right**2).sum(axis=1)
    return np.exp(kernel, out=kernel)


def svm(arrays: Arrays, features: np.ndarray) -> np.ndarray:
    """Class numbers. Each pair of classes has a column, which is positive for the first."""
    margins = np.vstack(
        [
            rbf(rows, arrays["support"], float(arrays["gamma"])) @ arrays["weights"]
            for rows in np.array_split(features, 1 + len(features) // KERNEL_ROWS)
        ]
    )
    classes = int(arrays["classes"])
    first, second = np.triu_indices(classes, 1)
    winners: np.ndarray = np.where(margins + arrays["intercepts"] > 0, first, second)
    return (winners[:, :, None] == np.arange(classes)).sum(axis=1).argmax(axis=1)


def layers(arrays: Arrays, features: np.ndarray) -> np.ndarray:
    """The probabilities of a perceptron, or with one layer of a logistic regression."""
    values = features
    for layer in range(sum(name.startswith("weights") for name in arrays)):
        inputs = ACTIVATIONS[str(arrays["activation"])](values) if layer else values
        values = inputs @ arrays[f"weights{layer}"] + arrays[f"intercepts{layer}"]
    # Two classes share one output, which is the second's log-odds.
    return softmax(np.pad(values, [(0, 0), (int(values.shape[1] == 1), 0)]))


def trees(arrays: Arrays, features: np.ndarray) -> np.ndarray:
    """The mean of the class shares in the leaves that each post reaches."""
    features = features.astype(np.float32)
    total = np.zeros((len(features), arrays["shares"].shape[1]))
    for root in arrays["roots"]:  # one tree fits in the processor's cache
        nodes, posts = np.full(len(features), root), np.arange(len(features))
        while len(posts := posts[arrays["left"][nodes[posts]] >= 0]):
            at = nodes[posts]
            goes_left = features[posts, arrays["feature"][at]] <= arrays["threshold"][at]
            nodes[posts] = root + np.where(goes_left, arrays["left"][at], arrays["right"][at])
        total += arrays["shares"][nodes]
    return total / len(arrays["roots"])
