"""The columns that a model's heads give a scored post."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from affront.heads import Head
from affront.models import decision
from affront.models.base import Predictions

# affront's own columns, less `pred_`. Those named after a user's labels go between the two lists,
# which is how rescoring tells them from the user's own columns.
LEADING = ["label", "score"]
TRAILING = ["status", "type", "target", "reasons", "passage", "repeats", "row"]
RESERVED = LEADING + TRAILING
SEPARATOR = ", "  # between reasons


def arranged(names: Collection[str]) -> list[str]:
    others = [name for name in names if name not in RESERVED]
    return [name for name in (*LEADING, *others, *TRAILING) if name in names]


class Outputs:
    def __init__(self, heads: Sequence[Head]) -> None:
        names = {head.name for head in heads}
        self.nested = [head for head in heads if head.under and head.under.head in names]
        self.categories = [head for head in heads if head.category]
        self.top = [head for head in heads if head not in self.nested + self.categories]

    def is_positive(self, labels: np.ndarray) -> np.ndarray:
        return np.any([decision.is_positive(head, labels) for head in self.top], axis=0)

    def columns(
        self, predicted: Mapping[str, Predictions]
    ) -> tuple[dict[str, np.ndarray], np.ndarray]:
        """The columns, and which posts the top heads flag. A category only gives its score."""
        labels = {head.name: decision.labels(head, predicted[head.name]) for head in self.top}
        scores = [decision.scores(head, predicted[head.name]) for head in self.top]
        flags = [decision.is_positive(head, labels[head.name]) for head in self.top]
        if len(self.top) > 1:
            columns = self.by_worst_head(np.array([*labels.values()]), np.array(scores), flags)
        else:
            (head,) = self.top
            columns = {"label": labels[head.name], "score": scores[0]}
            columns |= {} if head.under else class_scores(head, predicted[head.name])
        for head in self.categories:
            columns[str(head.column)] = decision.scores(head, predicted[head.name])
        return columns | self.nested_columns(predicted, labels), np.any(flags, axis=0)

    def nested_columns(
        self, predicted: Mapping[str, Predictions], top_labels: Mapping[str, np.ndarray]
    ) -> dict[str, np.ndarray]:
        columns, labels = {}, dict(top_labels)
        for head in self.nested:
            assert head.under and head.column
            applies = labels[head.under.head] == head.under.label
            own = decision.labels(head, predicted[head.name])
            columns[head.column] = labels[head.name] = np.where(applies, own, np.array(None))
        return columns

    def relabelled(self, columns: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
        """Stored columns, with the labels that these heads' thresholds give."""
        if any(head.threshold is None for head in self.top):
            return dict(columns)
        predicted = {}
        for head in self.top:
            score = columns[str(head.column) if len(self.top) > 1 else "score"]
            if len(self.top) == 1 and len(head.labels) > 2:
                found = {label: columns[class_column(head, label)] for label in head.labels}
            else:
                found = dict.fromkeys(head.labels, np.zeros(len(score)))
                found |= zip(decision.sides(head), (1 - score, score), strict=True)
            predicted[head.name] = Predictions(columns["label"], found)
        return {**columns, **Outputs(self.top).columns(predicted)[0]}

    def by_worst_head(
        self, labels: np.ndarray, scores: np.ndarray, flags: list[np.ndarray]
    ) -> dict[str, np.ndarray]:
        """Each argument has a row for each head. One that flags a post is worse than any other."""
        names, badness = [str(head.column) for head in self.top], np.nan_to_num(scores) + flags
        return {
            "label": np.take_along_axis(labels, badness.argmax(axis=0)[None], axis=0)[0],
            "score": scores.max(axis=0),
            "reasons": listed(names, np.array(flags), badness),
            **dict(zip(names, scores, strict=True)),
        }


def listed(names: Sequence[str], applies: np.ndarray, badness: np.ndarray) -> np.ndarray:
    """For each post, the names that apply, worst first. Both arrays have a row for each name."""
    lists, counts = np.full(applies.shape[1], None), applies.sum(axis=0)
    posts = np.flatnonzero(counts)
    order = np.argsort(np.where(applies[:, posts], -badness[:, posts], np.inf), 0, kind="stable")
    lists[posts] = [
        SEPARATOR.join([names[at] for at in worst_first[:count]])
        for worst_first, count in zip(order.T.tolist(), counts[posts].tolist(), strict=True)
    ]
    return lists


def class_scores(head: Head, predicted: Predictions) -> dict[str, np.ndarray]:
    """Among two classes, `score` says it all."""
    if len(head.labels) < 3:
        return {}
    found = predicted.probabilities.items()
    return {class_column(head, label): decision.shown(values) for label, values in found}


def class_column(head: Head, label: str) -> str:
    return f"class_{label}" if any(one.casefold() in RESERVED for one in head.labels) else label
