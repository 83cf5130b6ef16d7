"""The views of posts that jobs cache on disk."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd


def read_views(view: str, paths: Sequence[Path]) -> np.ndarray:
    """One entry per post: its text, its tokens, its pooled word vectors or its states."""
    return np.concatenate(
        [
            np.load(path)
            if path.suffix == ".npy"
            else pd.read_parquet(path, columns=[view])[view].to_numpy(dtype=object)
            for path in paths
        ]
    )
