"""Joining predictions to gold labels, and refusing any that do not fit."""

from collections.abc import Sequence

import pandas as pd

from affront.corpora.offence import OWN_LABEL
from affront.corpora.parts import KEY
from affront.errors import AffrontError
from affront.evaluation.predictions import PROBABILITY


def with_task_labels(predictions: pd.DataFrame, gold: pd.DataFrame) -> pd.DataFrame:
    """A user's file may have the corpus's own labels, such as yes and no, for OFF and NOT."""
    if OWN_LABEL not in gold or "label" not in predictions:
        return predictions
    meaning = dict(gold[[OWN_LABEL, "gold"]].dropna().to_numpy())
    if not predictions["label"].isin(meaning).all():
        return predictions
    columns = {PROBABILITY + own: PROBABILITY + label for own, label in meaning.items()}
    given = predictions.filter(items=columns)
    return predictions.drop(columns=given.columns).assign(
        label=predictions["label"].map(meaning), **given.T.groupby(columns).sum().T
    )


def align(
    predictions: pd.DataFrame, gold: pd.DataFrame, classes: Sequence[str], source: object
) -> pd.DataFrame:
    """The predictions, in the order of the gold rows."""
    if missing := {*KEY, "label"} - set(predictions):
        raise AffrontError(f"{source} lacks the column {', '.join(sorted(missing))}")
    given, wanted = (pd.MultiIndex.from_frame(table[KEY]) for table in (predictions, gold))
    faults = {
        "repeats the id": given[given.duplicated()],
        "has the unknown id": given[~given.isin(wanted)],
        "has no prediction for the id": wanted[~wanted.isin(given)],
    }
    for fault, keys in faults.items():
        if len(keys):
            split, post = keys[0]
            raise AffrontError(f"{source} {fault} {post} in {split} ({len(keys)} such in all)")
    if strange := set(predictions["label"]) - set(classes):
        raise AffrontError(
            f"{source} has the label '{min(strange)}'; the labels are {', '.join(classes)}"
        )
    return gold[KEY].merge(predictions, on=KEY)
