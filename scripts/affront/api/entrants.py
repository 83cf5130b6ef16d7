"""Putting a model's output, or a column of predictions, in the terms of a user's gold labels."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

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
from affront.training import labels
from affront.training.labels import label_key

FLAGGING = Head("flagging", ("flagged", "not flagged"), ("flagged",))
DEFAULT_THRESHOLD = 0.5


@dataclass
class Entrant:
    """One system's answers, in its own labels. A post that it has no answer for is not `known`."""

    head: Head
    predicted: Predictions
    known: np.ndarray
    has_gold_labels: bool = False  # if not, all that counts is whether it flags a post

    def among(self, rows: np.ndarray) -> Entrant:
        return replace(self, predicted=self.predicted.take(rows), known=self.known[rows])


def keys_of(some: Collection[object]) -> set[str]:
    return set(map(label_key, some))


def binary(head: Head, flagged: np.ndarray, scores: np.ndarray) -> Predictions:
    (yes,), (no,) = head.positive, set(head.labels) - set(head.positive)
    probabilities = {} if np.isnan(scores).all() else {no: 1 - scores, yes: scores}
    return Predictions(np.where(flagged, yes, no).astype(object), probabilities)


class ModelOutput:
    def __init__(self, scorer: Scorer, texts: pd.Series) -> None:
        posts = as_text(list(texts))
        status, normalised = readable(posts)
        self.outputs, self.known = scorer.outputs, status == 0
        if not self.known.any():
            raise AffrontError("every labelled post is empty or too long")
        self.foreign = int(scorer.cannot_read(normalised).sum())
        # A post that was not scored takes another's place, and is left out by `known`.
        places = (np.cumsum(self.known) - 1).clip(0)
        found = scorer.assessor.assess(posts.filter(self.known), normalised)
        self.predicted = {head: some.take(places) for head, some in found.predicted.items()}
        self.columns = {name: values[places] for name, values in found.columns.items()}

    def head_for(self, column: str) -> Head | None:
        """The only one, or else the one or the category that has this column's name."""
        top = self.outputs.top
        heads = top + self.outputs.categories
        named = [head for head in heads if name_key(head.column or "") == name_key(column)]
        return (named or top)[0] if len(named or top) == 1 else None

    def predictions(self, head: Head) -> Predictions:
        """As `affront score` gives them, under the policy."""
        found = self.predicted[head.name]
        if head.category:
            scores = self.columns[str(head.column)]
            return binary(head, scores >= head.threshold, scores)
        if len(self.outputs.top) > 1:
            return Predictions(decision.labels(head, found), found.probabilities)
        if len(head.labels) == 2 and head.positive:
            flagged = decision.is_positive(head, self.columns["label"])
            return binary(head, flagged, self.columns["score"])
        return Predictions(self.columns["label"], found.probabilities)

    def entrant(self, column: str, gold: Collection[str]) -> Entrant:
        if (head := self.head_for(column)) is None:
            flagged = self.columns["reasons"].astype(bool)
            return Entrant(FLAGGING, binary(FLAGGING, flagged, self.columns["score"]), self.known)
        own, theirs = keys_of(head.labels), keys_of(gold)
        # One column's 1 may mean "toxic" and another's "approved". Words say what they mean.
        in_words = not all(map(labels.is_code, own))
        is_same = theirs <= own if in_words else theirs == own and len(own) > 2
        return Entrant(head, self.predictions(head), self.known, is_same)


def from_column(
    cells: pd.Series,
    name: str,
    gold: Collection[str],
    named: Sequence[object],
    threshold: float | None,
) -> Entrant:
    """Someone else's predictions: labels, or scores that are higher for worse posts."""
    values = labels.tidied(cells)
    known, found = values.notna().to_numpy(), tuple(sorted(values.dropna().unique()))
    if not found:
        raise AffrontError(f"the column '{name}' (--predictions) is blank")
    # Among the classes 0, 1 and 2, a column with only 0 and 1 is far likelier to be flags.
    are_flags = len(gold) > 2 and keys_of(found) == {"0", "1"}
    if keys_of(found) <= keys_of(gold) and not are_flags:
        return Entrant(Head(name, found), Predictions(values.to_numpy(object)), known, True)

    numbers = labels.as_numbers(values).to_numpy(float)
    if 2 * np.isfinite(numbers).sum() > known.sum():
        known = known & ~values.isin(labels.matching(found, list(labels.PERHAPS_BLANK))).to_numpy()
        if len(odd := values[known & ~np.isfinite(numbers)]):
            raise AffrontError(f"'{name}' (--predictions) has scores, and '{odd.iloc[0][:40]}'")
        low, high = np.nanmin(numbers), np.nanmax(numbers)
        if threshold is None and not 0 <= low <= high <= 1:
            raise AffrontError(
                f"the scores in '{name}' run from {low:g} to {high:g}: give --threshold"
            )
        flagged = numbers >= (DEFAULT_THRESHOLD if threshold is None else threshold)
        return Entrant(FLAGGING, binary(FLAGGING, flagged, numbers), known)
    labels.check_classes(values, name)
    own = labels.matching(found, named)
    if not (positive := own or labels.positive_labels(found, (), name)):
        raise labels.needs_positive(found, name)
    return Entrant(Head(name, found, positive), Predictions(values.to_numpy(object)), known)


def contest(
    gold: pd.Series, column: str, named: Sequence[object], entrants: dict[str, Entrant]
) -> Contest:
    """Class by class if every system has the column's own labels, or else flagged against not."""
    found = sorted(gold.unique())
    alike = [one for one in entrants.values() if one.has_gold_labels]
    if len(found) > 2 and not named and len(alike) == len(entrants):
        return class_by_class(gold, entrants)
    # A model that was trained on these very labels knows which of them are positive.
    named = named or next((one.head.positive for one in alike if one.head.positive), ())
    positive: Sequence[str] = ()
    if not all(map(labels.is_harmless, found)) or labels.matching(found, named):
        positive = labels.positive_labels(found, named, column)
        if not positive:
            raise labels.needs_positive(found, column)
    yes = " or ".join(positive) or "anything else"
    no = " or ".join(label for label in found if label not in positive) or "anything else"
    head = Head(column, (no, yes), (yes,))

    predictions = {}
    for system, one in entrants.items():
        own = one.head
        if one.has_gold_labels:
            own = Head(system, own.labels, labels.matching(own.labels, (*positive, *named)))
        elif not own.positive:
            raise AffrontError(
                f"{system} was trained with no --positive, and its labels are not those of "
                f"'{column}': {labels.listed(own.labels)}"
            )
        flagged = decision.is_positive(own, one.predicted.labels)
        predictions[system] = binary(head, flagged, decision.scores(own, one.predicted))
    return Contest(head, np.where(gold.isin(positive), yes, no).astype(object), predictions)


def class_by_class(gold: pd.Series, entrants: dict[str, Entrant]) -> Contest:
    known = [*(label for one in entrants.values() for label in one.head.labels), *gold.unique()]
    classes = {label_key(label): label for label in known}  # as the gold column spells them
    predictions = {}
    for system, one in entrants.items():
        spelling = {label: classes[label_key(label)] for label in one.head.labels}
        probabilities = {spelling[label]: p for label, p in one.predicted.probabilities.items()}
        answers = pd.Series(one.predicted.labels).map(spelling).to_numpy(object)
        predictions[system] = Predictions(answers, probabilities)
    head = Head("classes", tuple(sorted(classes.values())))
    return Contest(head, gold.to_numpy(object), predictions)
