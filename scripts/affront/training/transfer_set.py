"""The posts that a teacher labels for its student, less all that we evaluate on."""

from collections.abc import Sequence
from itertools import cycle, islice

import pandas as pd

from affront.text.english import frequencies
from affront.training.duplicates import content_keys

FRAMES = ("you are", "what a", "this is", "the", "such", "these")


def framed_words(count: int) -> pd.Series:
    """The commonest words, each in a scrap of a sentence: they teach words that no tweet has."""
    words = islice((word for word in frequencies() if word.isalpha() and len(word) > 2), count)
    return pd.Series([f"{frame} {word}" for word, frame in zip(words, cycle(FRAMES))])


def build_transfer_set(
    first: Sequence[pd.Series], rest: Sequence[pd.Series], held_out: pd.Series
) -> pd.DataFrame:
    """A costly teacher labels only the start of it, so the best posts come `first`."""
    shuffled = pd.concat(rest).sample(frac=1, random_state=0)
    texts = pd.concat([*first, shuffled, framed_words(len(shuffled) // 3)], ignore_index=True)
    keys = content_keys(texts)
    texts = texts[~keys.duplicated() & ~keys.isin(content_keys(held_out)) & (keys != "")]
    return pd.DataFrame({"split": "transfer", "id": texts.index.astype(str), "text": texts})
