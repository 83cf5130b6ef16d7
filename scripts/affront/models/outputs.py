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


def arranged(names: Collection[str]) -> list[str]:
    others = [name for name in names if name not in RESERVED]
    return [name for name in (*LEADING, *others, *TRAILING) if name in names]


class Outputs:
    def __init__(self, heads: Sequence[Head]) -> None:
        names = {head.name for head in heads}
        self.nested = [head for head in heads if head.under and head.under.head in names]
        self.top = [head for head in heads if head not in self.nested]

    def columns(
        self, predicted: Mapping[str, Predictions]
    ) -> tuple[dict[str, np.ndarray], np.ndarray]:
        """The columns, and which posts are flagged."""
        labels = {head.name: decision.labels(head, predicted[head.name]) for head in self.top}
        scores = [decision.scores(head, predicted[head.name]) for head in self.top]
        flags = [decision.is_positive(head, labels[head.name]) for head in self.top]
        if len(self.top) > 1:
            columns = self.by_worst_head(np.array([*labels.values()]), np.array(scores), flags)
        else:
            (head,) = self.top
            columns = {"label": labels[head.name], "score": scores[0]}
            columns |= {} if head.under else class_scores(head, predicted[head.name])
        for head in self.nested:
            assert head.under and head.column
            applies = labels[head.under.head] == head.under.label
            own = decision.labels(head, predicted[head.name])
            columns[head.column] = labels[head.name] = np.where(applies, own, np.array(None))
        return columns, np.any(flags, axis=0)

    def by_worst_head(
        self, labels: np.ndarray, scores: np.ndarray, flags: list[np.ndarray]
    ) -> dict[str, np.ndarray]:
        """Each argument has a row for each head. One that flags a post is worse than any other."""
        names = np.array([head.column for head in self.top], dtype=object)
        worst_first = np.argsort(-(np.nan_to_num(scores) + flags), axis=0, kind="stable")
        reasons = np.full(scores.shape[1], None)
        counts = np.sum(flags, axis=0)
        for post in np.flatnonzero(counts):
            reasons[post] = ", ".join(names[worst_first[: counts[post], post]])
        return {
            "label": np.take_along_axis(labels, worst_first[:1], axis=0)[0],
            "score": scores.max(axis=0),
            "reasons": reasons,
            **dict(zip(names, scores, strict=True)),
        }


def class_scores(head: Head, predicted: Predictions) -> dict[str, np.ndarray]:
    """Among two classes, `score` says it all."""
    if len(head.labels) < 3:
        return {}
    prefix = "class_" if any(label.casefold() in RESERVED for label in head.labels) else ""
    return {prefix + label: decision.shown(p) for label, p in predicted.probabilities.items()}
