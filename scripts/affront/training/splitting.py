"""Dividing a user's labelled posts: into folds, or by the split that they came with."""

import warnings

import numpy as np
import pandas as pd

from affront.errors import AffrontError
from affront.tables.table import name_key

SPLIT_NAMES = {
    "train": ("train", "training"),
    "dev": ("dev", "development", "val", "valid", "validation"),
    "test": ("test", "testing"),
}


def read_splits(cells: pd.Series, column: str) -> pd.Series:
    known = {name: split for split, names in SPLIT_NAMES.items() for name in names}
    splits = cells.map(name_key).map(known)
    if splits.isna().any():
        value = cells[splits.isna()].iloc[0]
        raise AffrontError(
            f"a labelled row has {f'{value[:40]!r}' if value.strip() else 'a blank'} in '{column}' "
            "(--split), which takes train, dev and test"
        )
    if "train" not in set(splits) or splits.nunique() < 2:
        raise AffrontError(f"'{column}' (--split) needs train rows, and dev or test rows")
    return splits


def assign_folds(labels: pd.DataFrame, groups: np.ndarray, count: int) -> np.ndarray:
    """A fold from 1 to `count` for each row. `labels` has a column for each head."""
    from sklearn.model_selection import StratifiedGroupKFold

    for _, column in labels.items():
        spread = pd.Series(groups).groupby(column.to_numpy()).nunique()
        if spread.min() < count:
            raise AffrontError(
                f"too few examples: the posts labelled '{spread.idxmin()}' make only "
                f"{spread.min()} group(s) of duplicates or shared values, and {count} folds "
                f"need {count}"
            )
    folds = np.zeros(len(labels), int)
    splitter = StratifiedGroupKFold(count, shuffle=True, random_state=0)
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # of small strata
        for number, (_, held) in enumerate(splitter.split(groups, strata(labels), groups), 1):
            folds[held] = number
    reach = (pd.Series(folds).groupby(column.to_numpy()).nunique() for _, column in labels.items())
    if min(map(min, reach)) < 2 or len(set(folds)) < count:
        raise AffrontError("the groups are too few or too uneven to put each label in two folds")
    return folds


def strata(labels: pd.DataFrame) -> np.ndarray:
    """A row's stratum is the rarest of its labels."""
    sizes = np.column_stack([column.map(column.value_counts()) for _, column in labels.items()])
    rarest = np.nanargmin(sizes.astype(float), axis=1)
    codes = np.column_stack([pd.factorize(column, sort=True)[0] for _, column in labels.items()])
    return rarest * len(labels) + codes[np.arange(len(labels)), rarest]
