"""Putting a model's output, or a column of predictions, in the terms of a user's gold labels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from affront.errors import AffrontError
from affront.evaluation.contest import Contest
from affront.heads import Head
from affront.models import decision
from affront.models.base import Predictions
from affront.scorer import Scorer
from affront.tables.table import as_text, name_key
from affront.text.status import readable
from affront.training import labels as user_labels
from affront.training.labels import label_key

POSITIVE, NEGATIVE = "positive", "negative"
DEFAULT_THRESHOLD = 0.5


@dataclass
class Entrant:
    """One system's answers, in its own labels. A post that it has no answer for is not `known`."""

    head: Head
    predicted: Predictions
    known: np.ndarray


class ModelOutput:
    def __init__(self, scorer: Scorer, texts: pd.Series) -> None:
        posts = as_text(list(texts))
        status, normalised = readable(posts)
        self.scorer, self.known = scorer, status == 0
        self.foreign = int(scorer.cannot_read(normalised).sum())
        # A post that was not scored takes another's place, and is left out by `known`.
        places = (np.cumsum(self.known) - 1).clip(0)
        if not self.known.any():
            raise AffrontError("every labelled post is empty or too long")
        found = scorer.predict_heads(posts.filter(self.known), normalised)
        self.predicted = {head: some.take(places) for head, some in found.items()}

    def for_column(self, column: str) -> Entrant:
        """By the head that was trained on a column of this name, or else by the worst head."""
        top = self.scorer.outputs.top
        named = [head for head in top if name_key(head.column or "") == name_key(column)]
        if len(heads := named or top) == 1:
            found = self.predicted[heads[0].name]
            labels = decision.labels(heads[0], found)
            return Entrant(heads[0], Predictions(labels, found.probabilities), self.known)
        columns, flagged = self.scorer.outputs.columns(self.predicted)
        return Entrant(BINARY, binary(flagged, columns["score"]), self.known)


BINARY = Head("binary", (NEGATIVE, POSITIVE), (POSITIVE,))


def binary(flagged: np.ndarray, scores: np.ndarray, head: Head = BINARY) -> Predictions:
    (positive,), (negative,) = head.positive, set(head.labels) - set(head.positive)
    labels = np.where(flagged, positive, negative).astype(object)
    has_scores = not np.isnan(scores).all()
    return Predictions(labels, {negative: 1 - scores, positive: scores} if has_scores else {})


def from_column(
    cells: pd.Series, name: str, gold: Sequence[str], threshold: float | None
) -> Entrant:
    """Someone else's predictions: labels, or scores that are higher for worse posts."""
    values = user_labels.tidied(cells)
    known, found = values.notna().to_numpy(), tuple(sorted(values.dropna().unique()))
    if not found:
        raise AffrontError(f"the column '{name}' (--predictions) is blank")
    numbers = pd.to_numeric(values.str.replace(",", "."), errors="coerce").to_numpy(float)
    are_gold = set(map(label_key, found)) <= set(map(label_key, gold))
    if np.isfinite(numbers[known]).all() and (threshold is not None or not are_gold):
        low, high = np.nanmin(numbers), np.nanmax(numbers)
        if threshold is None and not 0 <= low <= high <= 1:
            raise AffrontError(
                f"the scores in '{name}' run from {low:g} to {high:g}: give --threshold"
            )
        flagged = numbers >= (DEFAULT_THRESHOLD if threshold is None else threshold)
        return Entrant(BINARY, binary(flagged, numbers), known)
    user_labels.check_class_count(values, name)
    positive = () if are_gold else user_labels.positive_labels(found, (), name)
    return Entrant(Head(name, found, positive), Predictions(values.to_numpy(object)), known)


def contest(
    gold: pd.Series, column: str, named: Sequence[object], entrants: dict[str, Entrant]
) -> Contest:
    """Class by class if every system has the column's own labels, or else flagged against not."""
    classes = {label_key(label): label for label in sorted(gold.unique())}
    found = list(classes.values())

    def shares_labels(entrant: Entrant) -> bool:
        keys = set(map(label_key, entrant.head.labels))
        return keys <= classes.keys() or keys >= classes.keys()

    alike = [one for one in entrants.values() if shares_labels(one)]
    if len(classes) > 2 and not named and len(alike) == len(entrants):
        return class_by_class(gold, classes, entrants)
    # A model that was trained on these very labels knows which of them are positive.
    named = named or next((one.head.positive for one in alike if one.head.positive), ())
    positive = user_labels.positive_labels(found, named, column)
    if not positive and not all(map(user_labels.is_harmless, found)):
        raise user_labels.needs_positive(found, column)
    yes = " or ".join(positive) or POSITIVE
    no = " or ".join(label for label in found if label not in positive) or NEGATIVE
    head = Head(column, (no, yes), (yes,))

    predictions = {}
    for system, one in entrants.items():
        own = one.head
        if shares_labels(one):
            keys = set(map(label_key, (*positive, *named)))
            own = Head(system, own.labels, tuple(x for x in own.labels if label_key(x) in keys))
        elif not own.positive:
            raise AffrontError(
                f"'{system}' has the labels {user_labels.listed(own.labels)}, which are not "
                f"those of '{column}', and it is not known which of them call for review"
            )
        flagged = decision.is_positive(own, one.predicted.labels)
        predictions[system] = binary(flagged, decision.scores(own, one.predicted), head)
    return Contest(head, np.where(gold.isin(positive), yes, no).astype(object), predictions)


def class_by_class(
    gold: pd.Series, classes: dict[str, str], entrants: dict[str, Entrant]
) -> Contest:
    for one in entrants.values():
        classes = {label_key(label): label for label in one.head.labels} | classes
    predictions = {}
    for system, one in entrants.items():
        spelling = {label: classes[label_key(label)] for label in one.head.labels}
        probabilities = {spelling[label]: p for label, p in one.predicted.probabilities.items()}
        never = dict.fromkeys(classes.values(), np.zeros(len(gold))) if probabilities else {}
        labels = pd.Series(one.predicted.labels).map(spelling).to_numpy(object)
        predictions[system] = Predictions(labels, never | probabilities)
    return Contest(
        Head("classes", tuple(sorted(classes.values()))), gold.to_numpy(object), predictions
    )
