"""Telling which posts an English-only model should not be trusted on.

Each word votes for a language by how much commoner it is there than in English. On short posts
that errs less than an identifier of letter sequences, and it needs no Python for each post.
"""

from functools import cache

import numpy as np
import pyarrow.compute as pc

from affront.text.english import ENGLISH, zipf
from affront.text.memo import Memo
from affront.text.normaliser import HANDLE, LINK
from affront.text.wordlists import OTHERS_FILE, zipf_values
from affront.text.words import Words

PUNCTUATION = ".,!?:;\"'()[]-¿¡"
LONGEST_WORD = 50

# All on the Zipf scale, which is logarithmic.
UNLISTED = 3.0  # other languages' words are listed down to 4, and any rarer one counts as this
MARGIN = 2.0  # by which English has to lose
# In a language with no list, every word counts alike. Names and slang look like that too.
NO_LIST, NO_LIST_MARGIN, UNKNOWN_IN_ENGLISH = 3.5, 4.0, 1.5


@cache
def other_languages() -> tuple[dict[str, int], np.ndarray]:
    """Each word's row, and how common it is in each language. Row 0 is for any other word."""
    lists = zipf_values(OTHERS_FILE).values()
    rows: dict[str, int] = {}
    table = np.full((1 + sum(map(len, lists)), len(lists)), UNLISTED, np.float16)
    for column, values in enumerate(lists):
        own = [rows.setdefault(word, len(rows) + 1) for word in values]
        table[own, column] = list(values.values())
    return rows, table


def commonness(word: str) -> float:
    """How common a word is in English; NaN for what belongs to no language."""
    return zipf(word) if word not in (HANDLE, LINK) and word[:1].isalpha() else np.nan


COMMONNESS = Memo(commonness)


def not_english(posts: Words) -> np.ndarray:
    bare = pc.utf8_slice_codeunits(pc.utf8_trim(posts.distinct, PUNCTUATION), 0, LONGEST_WORD)
    posts = Words(bare, posts.indices, posts.starts)
    # Whole hundredths add up exactly, in any order.
    lead = np.nan_to_num(100 * (english_values(posts) - ENGLISH)).round()
    foreign = posts.sums(lead) < 0
    if foreign.any():
        foreign[foreign] = is_foreign(posts.filter(foreign).trimmed())
    return foreign


def english_values(posts: Words) -> np.ndarray:
    return np.fromiter(COMMONNESS.of_each(posts.distinct.to_pylist()), float, len(posts.distinct))


def is_foreign(posts: Words) -> np.ndarray:
    english = english_values(posts)
    is_word = ~np.isnan(english)
    spellings = posts.distinct.to_pylist()
    in_other_script = posts.sums(other_script_leads(spellings) * is_word) > 0

    rows, table = other_languages()
    listed = table[[rows.get(word.casefold(), 0) for word in spellings]]
    votes = np.nan_to_num(listed - np.maximum(english, UNLISTED)[:, None]).astype(np.float32)
    unlisted = np.nan_to_num(NO_LIST - np.maximum(english, UNKNOWN_IN_ENGLISH))
    loses = (posts.sums(votes).max(axis=1) > MARGIN) | (posts.sums(unlisted) > NO_LIST_MARGIN)
    return in_other_script | (loses & (posts.sums(is_word.astype(int)) > 1))


def other_script_leads(words: list[str]) -> np.ndarray:
    """Each word's letters of other scripts, less its Latin ones."""
    sizes = np.fromiter(map(len, words), int, len(words))
    is_ascii = np.fromiter(map(str.isascii, words), bool, len(words))
    letters = np.frombuffer("".join(words).encode("utf-32-le"), "<U1")
    is_latin = (letters < "\u0370") | ((letters >= "\u1e00") & (letters < "\u1f00"))
    votes = np.strings.isalpha(letters) * np.where(is_latin, -1, 1)
    leads = np.bincount(np.repeat(np.arange(len(words)), sizes), votes, len(words))
    return np.where(is_ascii, -sizes, leads)
