"""Fitting scikit-learn's classifiers, and taking from them the arrays that `fitted` applies."""

import logging
from importlib import import_module
from itertools import combinations
from typing import Any

import numpy as np

from affront.errors import AffrontError
from affront.models.fitted import rbf

log = logging.getLogger(__name__)

CLASSIFIERS = {
    "svm": ("svm", "SVC"),
    "logreg": ("linear_model", "LogisticRegression"),
    "forest": ("ensemble", "RandomForestClassifier"),
    "tree": ("tree", "DecisionTreeClassifier"),
    "mlp": ("neural_network", "MLPClassifier"),
}
LARGEST_KERNEL = 12_000  # posts: 1.2 GB. Below it one matrix product is far faster than libsvm.


def resample(labels: np.ndarray, resampling: str, seed: int) -> np.ndarray:
    """Row numbers with equally many of each class: all rows and some again, or a few of them."""
    if resampling == "none":
        return np.arange(len(labels))
    rng = np.random.default_rng(seed)
    classes = [np.flatnonzero(labels == label) for label in np.unique(labels)]
    sizes = [len(rows) for rows in classes]
    if resampling == "under":
        return np.concatenate([rng.choice(rows, min(sizes), replace=False) for rows in classes])
    return np.concatenate(
        [*classes, *(rng.choice(rows, max(sizes) - len(rows)) for rows in classes)]
    )


def fit_classifier(
    name: str,
    options: dict[str, Any],
    features: np.ndarray,
    labels: np.ndarray,
    rows: np.ndarray,
    seed: int,
) -> dict[str, np.ndarray]:
    module, class_name = CLASSIFIERS[name]
    estimator = getattr(import_module(f"sklearn.{module}"), class_name)(random_state=seed)
    try:
        if name == "logreg" and options.get("C"):  # the paper's name for 1 / alpha
            options = dict(options)
            options.setdefault("alpha", 1 / options.pop("C"))
        estimator.set_params(**options)
        if name == "svm":
            return fit_svm(estimator, features, labels, rows)
        estimator.fit(features[rows], labels[rows])
    except (TypeError, ValueError) as error:
        raise AffrontError(f"{name}: {error}") from error
    if name == "logreg":
        return {"weights0": estimator.coef_.T, "intercepts0": estimator.intercept_}
    if name == "mlp":
        weights = {f"weights{layer}": value for layer, value in enumerate(estimator.coefs_)}
        intercepts = {
            f"intercepts{layer}": value for layer, value in enumerate(estimator.intercepts_)
        }
        return weights | intercepts | {"activation": np.array(estimator.activation)}
    return tree_arrays([tree.tree_ for tree in getattr(estimator, "estimators_", [estimator])])


def fit_svm(
    svc: Any, features: np.ndarray, labels: np.ndarray, rows: np.ndarray
) -> dict[str, np.ndarray]:
    if svc.kernel != "rbf":
        raise ValueError("the kernel is always rbf")
    named = {
        "scale": 1 / (features.shape[1] * (features[rows].var() or 1)),
        "auto": 1 / features.shape[1],
    }
    gamma = float(named.get(svc.gamma, svc.gamma))
    distinct, repeats = np.unique(rows, return_counts=True)  # a repeat is the same as a weight
    inputs = features = features[distinct]
    if len(distinct) <= LARGEST_KERNEL:
        svc.kernel, inputs = "precomputed", rbf(features, features, gamma)
    else:
        log.warning(f"an SVM's time is quadratic: past {LARGEST_KERNEL:,} posts it may take hours")
    svc.set_params(gamma=gamma).fit(inputs, labels[distinct], sample_weight=repeats)

    owners = np.repeat(np.arange(len(svc.classes_)), svc.n_support_)
    weights = [
        (owners == first) * svc.dual_coef_[second - 1] + (owners == second) * svc.dual_coef_[first]
        for first, second in combinations(range(len(svc.classes_)), 2)
    ]
    sign = -1 if len(svc.classes_) == 2 else 1  # scikit-learn turns the two-class case round
    return {
        "support": features[svc.support_],
        "weights": sign * np.array(weights).T,
        "intercepts": sign * svc.intercept_,
        "gamma": np.array(gamma),
        "classes": np.array(len(svc.classes_)),
    }


def tree_arrays(trees: list[Any]) -> dict[str, np.ndarray]:
    fields = {"left": "children_left", "right": "children_right", "threshold": "threshold"}
    return {
        name: np.concatenate([getattr(tree, field) for tree in trees])
        for name, field in fields.items()
    } | {
        "feature": np.concatenate([np.maximum(tree.feature, 0) for tree in trees]),
        "shares": np.concatenate([tree.value[:, 0] for tree in trees]),
        "roots": np.cumsum([0] + [tree.node_count for tree in trees[:-1]]),
    }
