"""Telling which posts an English-only model should not be trusted on."""

from functools import cache, lru_cache
from typing import Any

import numpy as np
import pyarrow as pa

from affront.text.english import zipf
from affront.text.normaliser import HANDLE, LINK, Words

ENGLISH_ZIPF = 4.3  # the mean of an English post's words is near 5.4
MARGIN = 2.0  # times the root of a post's length: the log-odds by which English has to lose
SAMPLE = 600  # characters


@cache
def identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)


@lru_cache(1 << 17)
def commonness(word: str) -> float:
    """How common a word is in English; NaN for what belongs to no language."""
    bare = word.strip(".,!?:;\"'()[]-¿¡")
    is_word = bare not in (HANDLE, LINK) and bare[:1].isalpha()
    return zipf(bare) if is_word else np.nan


def not_english(normalised: pa.Array) -> np.ndarray:
    """Only posts whose words are rare in English go to the language identifier, which is slow."""
    words = Words.of(normalised)
    values = np.array([commonness(word[:50]) for word in words.distinct.to_pylist()])
    counts = words.sums(~np.isnan(values))
    totals = words.sums((100 * np.nan_to_num(values)).astype(np.int64)) / 100
    doubtful = np.flatnonzero(totals < ENGLISH_ZIPF * counts)
    foreign = np.zeros(len(normalised), bool)
    foreign[doubtful] = [
        is_foreign(post[:SAMPLE]) for post in normalised.take(doubtful).to_pylist()
    ]
    return foreign


def is_foreign(post: str) -> bool:
    words = [word for word in post.split() if not np.isnan(commonness(word[:50]))]
    letters = [letter for word in words for letter in word if letter.isalpha()]
    if 2 * sum(letter > "\u036f" for letter in letters) > len(letters):
        return True  # mostly another script
    if len(words) < 2 or min(commonness(word[:50]) for word in words) > ENGLISH_ZIPF:
        return False
    scores = dict(identifier().rank(" ".join(words)))
    return bool(max(scores.values()) - scores["en"] > MARGIN * len(letters) ** 0.5)
