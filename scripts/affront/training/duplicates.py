"""Finding posts that must not stand on both sides of a split."""

import re

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from affront.text.normaliser import HANDLE, LINK, normalise

NOT_CONTENT = re.compile(rf"{HANDLE}|\b{LINK}\b|\W")


def content_keys(texts: pd.Series) -> pd.Series:
    """Equal for posts that differ only in case, punctuation, handles, links or disguises."""
    plain = normalise(texts.to_numpy(object)).texts().to_pylist()
    return pd.Series([NOT_CONTENT.sub("", text) or text for text in plain], index=texts.index)


def linked_groups(texts: pd.Series, groups: pd.Series | None = None) -> np.ndarray:
    """Duplicates of a post, and rows that share a group, get one number. A null is no group."""
    duplicates, size = pd.factorize(content_keys(texts))[0], len(texts)
    if groups is None:
        return duplicates
    shared = pd.factorize(groups)[0]
    edges = duplicates[shared >= 0], shared[shared >= 0] + size
    graph = coo_array((np.ones(len(edges[0])), edges), shape=(2 * size, 2 * size))
    return connected_components(graph, directed=False)[1][duplicates]
