"""Telling which posts an English-only model should not be trusted on.

Each word votes for a language by how much commoner it is there than in English. On short posts
that errs less than an identifier of letter sequences, and it needs no Python for each post.
"""

from functools import cache

import numpy as np
import pyarrow.compute as pc

from affront.text.english import zipf
from affront.text.memo import Memo
from affront.text.normaliser import HANDLE, LINK
from affront.text.wordlists import zipf_values
from affront.text.words import Words

# wordfreq's languages in the Latin script. Other scripts are told by their letters.
LANGUAGES = "ca cs da de es fi fil fr hu id is it lt lv ms nb nl pl pt ro sh sk sl sv tr vi".split()  # noqa: SIM905
PUNCTUATION = ".,!?:;\"'()[]-¿¡"
LONGEST_WORD = 50

# All on the Zipf scale, which is logarithmic.
ENGLISH = 4.3  # a post whose words average this is English; the usual one averages 5.4
LISTED = 4.0  # other languages' words are known down to here
UNLISTED = 3.0  # and any rarer word counts as this
MARGIN = 2.0  # by which English has to lose
# In a language with no list, every word counts alike. Names and slang look like that too.
NO_LIST, NO_LIST_MARGIN, UNKNOWN_IN_ENGLISH = 3.5, 4.0, 1.5


@cache
def other_languages() -> tuple[dict[str, int], np.ndarray]:
    """Each word's row, and how common it is in each language. Row 0 is for any other word."""
    lists = [zipf_values(f"small_{language}", LISTED) for language in LANGUAGES]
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
    script = np.fromiter(map(other_script_lead, spellings), int, len(spellings))
    in_other_script = posts.sums(script * is_word) > 0

    rows, table = other_languages()
    listed = table[[rows.get(word.casefold(), 0) for word in spellings]]
    votes = np.nan_to_num(listed - np.maximum(english, UNLISTED)[:, None]).astype(np.float32)
    unlisted = np.nan_to_num(NO_LIST - np.maximum(english, UNKNOWN_IN_ENGLISH))
    loses = (posts.sums(votes).max(axis=1) > MARGIN) | (posts.sums(unlisted) > NO_LIST_MARGIN)
    return in_other_script | (loses & (posts.sums(is_word.astype(int)) > 1))


def other_script_lead(word: str) -> int:
    """Its letters of other scripts, less its Latin ones."""
    if word.isascii():
        return -len(word)
    return sum(-1 if is_latin(letter) else 1 for letter in word if letter.isalpha())


def is_latin(letter: str) -> bool:
    return letter < "\u0370" or "\u1e00" <= letter < "\u1f00"
