"""The three ways in which a model can read a post, as cached on disk."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd


def read_view(view: str, paths: Sequence[Path]) -> np.ndarray:
    """One entry per post: its text, its tokens or its pooled word vectors."""
    if view == "vectors":
        return np.concatenate([np.load(path) for path in paths])
    return np.concatenate(
        [pd.read_parquet(path, columns=[view])[view].to_numpy(dtype=object) for path in paths]
    )
