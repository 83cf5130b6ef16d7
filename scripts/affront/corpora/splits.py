"""Splits that a publisher did not make. A post's split depends on nothing but its text."""

import hashlib
from collections.abc import Mapping
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

DEV = {"dev": 10}


def canonical(text: str) -> str:
    """Not the models' normaliser: a change to that must move no post to another split."""
    return " ".join(text.lower().split())


def percentile(text: str) -> int:
    return int.from_bytes(hashlib.sha256(canonical(text).encode()).digest()) % 100


def set_aside(
    posts: pd.DataFrame, percents: Mapping[str, int], out_of: str = "train", by: str = "text"
) -> pd.DataFrame:
    """Move some of one split to others, by a hash of a column, so that repeats fall together."""
    splits = [split for split, percent in percents.items() for _ in range(percent)]
    splits += [out_of] * (100 - len(splits))
    drawn = posts[by].map(lambda key: splits[percentile(key)])
    return posts.assign(split=drawn.where(posts["split"] == out_of, posts["split"]))


def without_leaks(posts: pd.DataFrame) -> pd.DataFrame:
    """Less the training posts that stand in another split too."""
    texts, is_training = posts["text"].map(canonical), posts["split"] == "train"
    return posts[~(is_training & texts.isin(set(texts[~is_training])))]
