"""The ways in which a model can read a post, as cached on disk."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

PLACE = "place"  # a fold's column: where each of its posts lies in the whole training part


def read_view(view: str, path: Path) -> np.ndarray:
    """One entry per post: its text, its tokens, its pooled word vectors or its states."""
    if path.suffix == ".npy":
        return np.asarray(np.load(path))
    return np.asarray(pd.read_parquet(path, columns=[view])[view].to_numpy(dtype=object))


def read_views(view: str, paths: Sequence[Path], parts: Sequence[Path]) -> np.ndarray:
    """The entries for the posts of those parts. A fold borrows them from its data set."""
    entries = []
    for path, part in zip(paths, parts, strict=True):
        whole = read_view(view, path)
        borrowed = path.parent != part.parent
        entries.append(whole[pd.read_parquet(part, columns=[PLACE])[PLACE]] if borrowed else whole)
    return np.concatenate(entries)
