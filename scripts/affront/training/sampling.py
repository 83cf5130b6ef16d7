"""Choosing and relabelling training rows."""

import numpy as np
import pandas as pd

from affront.errors import AffrontError

HELD_OUT_SHARE = 0.15


def stratified_ranks(labels: pd.Series, seed: int) -> pd.Series:
    """A random place in (0, 1) for each row, evenly spread within each label."""
    shuffled = labels.fillna("").sample(frac=1, random_state=seed)
    by_label = shuffled.groupby(shuffled)
    return ((by_label.cumcount() + 0.5) / by_label.transform("size")).reindex(labels.index)


def take_share(posts: pd.DataFrame, label: str, share: float, seed: int) -> pd.DataFrame:
    """A learning curve's blocks: a smaller share is part of every larger one."""
    return posts[posts["id"].isin(ids_below(posts, label, share, seed))]


def hold_out(posts: pd.DataFrame, label: str, seed: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Training and validation rows, for a data set that has no dev split."""
    units = posts.assign(id=posts.get("group", posts["id"]))
    held = units["id"].isin(ids_below(units, label, HELD_OUT_SHARE, seed))
    return posts[~held], posts[held].drop_duplicates("id")


def ids_below(posts: pd.DataFrame, label: str, share: float, seed: int) -> np.ndarray:
    originals = posts.drop_duplicates("id")  # a paraphrase has its original's id, and follows it
    return originals["id"][stratified_ranks(originals[label], seed) < share].to_numpy()


def by_frequency(labels: pd.Series) -> list[str]:
    return list(
        labels.value_counts().sort_index().sort_values(ascending=False, kind="stable").index
    )


def merge_rarest(labels: pd.Series, into: int) -> pd.Series:
    """Give the rarest label's rows to the commonest label (1) or to the next (2)."""
    ranked = by_frequency(labels)
    if len(ranked) < 3:
        raise AffrontError(f"two-vote needs three classes or more, and there are {len(ranked)}")
    return labels.replace(ranked[-1], ranked[into - 1])
