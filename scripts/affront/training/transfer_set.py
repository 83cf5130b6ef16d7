"""Posts for a teacher to label: public tweets and paraphrases, less all that we evaluate on."""

import re
from collections.abc import Sequence
from itertools import cycle, islice
from pathlib import Path

import pandas as pd

from affront.corpora.olid import read_tsv
from affront.text.english import frequencies
from affront.text.normaliser import HANDLE, LINK, normalise

NOT_CONTENT = re.compile(rf"{HANDLE}|\b{LINK}\b|\W")
FRAMES = ("you are", "what a", "this is", "the", "such", "these")


def content_keys(texts: pd.Series) -> pd.Series:
    """Equal for posts that differ only in case, punctuation, handles, links or disguises."""
    plain = normalise(texts.to_numpy(object)).texts().to_pylist()
    return pd.Series([NOT_CONTENT.sub("", text) or text for text in plain], index=texts.index)


def read_unlabelled(path: Path) -> pd.Series:
    if path.suffix == ".tsv":
        return read_tsv(path, quoted=True)["text"]
    return pd.Series(path.read_text(encoding="utf-8").split("\n"))


def word_probes(count: int) -> pd.Series:
    """The commonest words, each in a scrap of a sentence: they teach words that no tweet has."""
    words = islice((word for word in frequencies() if word.isalpha() and len(word) > 2), count)
    return pd.Series([f"{frame} {word}" for word, frame in zip(words, cycle(FRAMES))])


def build_pool(
    first: Sequence[pd.Series], rest: Sequence[pd.Series], held_out: pd.Series
) -> pd.DataFrame:
    """A costly teacher labels only the start of the pool, so the best posts come `first`."""
    shuffled = pd.concat(rest).sample(frac=1, random_state=0)
    texts = pd.concat([*first, shuffled, word_probes(len(shuffled) // 3)], ignore_index=True)
    keys = content_keys(texts)
    texts = texts[~keys.duplicated() & ~keys.isin(content_keys(held_out)) & (keys != "")]
    return pd.DataFrame({"split": "pool", "id": texts.index.astype(str), "text": texts})
