"""Telling which posts are in a language that a model should not be trusted on.

Each word votes for a language by how much commoner it is there than in English. On short posts
that errs less than an identifier of letter sequences, and it needs no Python for each post.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from affront.text.alphabets import ALPHABETS, letter_counts
from affront.text.english import ENGLISH, zipf
from affront.text.memo import Memo
from affront.text.normaliser import HANDLE, LINK
from affront.text.wordlists import OTHERS_FILE, SCRIPTS_FILE, WRITTEN_FILE, zipf_values
from affront.text.words import Words

PUNCTUATION = ".,!?:;\"'()[]-¿¡«»،؟۔।"
LONGEST_WORD = 50
OTHER_SCRIPT = re.compile(r"[^\W\d\x00-\u036f]{2}")
# Laughter and the shorthand of chat and games belong to no language: "ez" is not Hungarian there.
CHAT = re.compile(
    r"[ahjex]*(?:haha|jaja|hehe|jeje|xaxa)[ahjex]*|lo+l+|lmf?ao+|xd+|e+z+|izi|g+[gjl]|(?:gg)?wp|hf"
    r"|ty|thx|np|pl[sz]|afk|brb|omg|wtf|ikr|idk|nvm|bg|nt|dc|ks|kd|mmr|noobs?|nubs?|mid|ult[ti]?"
)

# All on the Zipf scale, which is logarithmic.
UNLISTED = 3.0  # other languages' words are listed down to 4, and any rarer one counts as this
MARGIN = 2.0  # by which English has to lose
# In a language with no list, every word counts alike. Names and slang look like that too.
NO_LIST, NO_LIST_MARGIN, UNKNOWN_IN_ENGLISH = 3.5, 4.0, 1.5

# A model of many languages has many near neighbours, so those that it reads have to lose by more.
NEIGHBOUR_MARGIN = 2.5
LETTER_VOTE = 1.25  # of a word with a letter that none of them has, or with one of their accents
SWITCH = 1.0  # the cost of a word from a second language that the model reads
ENGLISH_WEIGHT = 0.25  # of an English word's vote against: they turn up in every language
LETTER_WEIGHT = 3  # of a letter in an unread script: Japanese may be mostly in Chinese characters
# The lists of these are short, so they get most of the votes of the language that they resemble.
RELATIVES, KINSHIP = {"az": "tr", "mr": "hi", "ne": "hi"}, 0.8
# So many words in Latin letters, with so few votes each, are in a language that has no list.
FEWEST_WORDS, FEWEST_VOTES = 7, 0.6


@dataclass
class Lists:
    languages: list[str]
    rows: dict[str, int]
    table: np.ndarray  # how common each word is in each language; row 0 is for any other word

    def votes(self, words: list[str], english: np.ndarray) -> np.ndarray:
        listed = self.table[[self.rows.get(word.casefold(), 0) for word in words]]
        return np.nan_to_num(listed - np.maximum(english, UNLISTED)[:, None]).astype(np.float32)


@cache
def read_lists(*files: Path) -> Lists:
    lists: dict[str, dict[str, float]] = {}
    for file in files:
        for language, values in zipf_values(file).items():
            lists[language] = lists.get(language, {}) | values
    rows: dict[str, int] = {}
    table = np.full((1 + sum(map(len, lists.values())), len(lists)), UNLISTED, np.float16)
    for column, values in enumerate(lists.values()):
        own = [rows.setdefault(word, len(rows) + 1) for word in values]
        table[own, column] = list(values.values())
    return Lists(list(lists), rows, table)


def commonness(word: str) -> float:
    """How common a word is in English; NaN for what belongs to no language."""
    is_word = word[:1].isalpha() or (not word.isascii() and OTHER_SCRIPT.search(word))
    return (
        zipf(word)
        if is_word and word not in (HANDLE, LINK) and not CHAT.fullmatch(word)
        else np.nan
    )


COMMONNESS = Memo(commonness)


def not_english(posts: Words) -> np.ndarray:
    posts = bare(posts)
    foreign = is_rare_english(posts)
    if foreign.any():
        foreign[foreign] = is_foreign(posts.filter(foreign).trimmed())
    return foreign


def unsupported(posts: Words, languages: Collection[str]) -> np.ndarray:
    """Which posts are in none of those languages, nor in a mixture of them.

    With no languages, or with one that cannot be told, no post is marked.
    """
    if not languages or not set(languages) <= ALPHABETS.keys():
        return np.zeros(len(posts), bool)
    posts = bare(without_emoji_names(posts))
    read, _, in_runs = posts.sums(letters(posts, languages)).T
    marked = LETTER_WEIGHT * in_runs > read
    doubtful = ~marked & is_rare_english(posts) & (posts.counts > 1)
    if doubtful.any():
        marked[doubtful] = is_outvoted(each_once(posts.filter(doubtful).trimmed()), languages)
    return marked


def bare(posts: Words) -> Words:
    trimmed = pc.utf8_trim(posts.distinct, PUNCTUATION)
    return replace(posts, distinct=pc.utf8_slice_codeunits(trimmed, 0, LONGEST_WORD))


def without_emoji_names(posts: Words) -> Words:
    """They are in English whatever the post is in. Any other aside in ASCII goes with them."""

    def has(flags: pa.Array) -> np.ndarray:
        return flags.to_numpy(zero_copy_only=False)[posts.indices]

    places = np.arange(len(posts.indices))
    opened = np.maximum.accumulate(np.where(has(pc.starts_with(posts.distinct, "(")), places, -1))
    closed = np.maximum.accumulate(np.where(has(pc.ends_with(posts.distinct, ")")), places, -1))
    since = np.maximum(np.append(0, closed + 1)[:-1], np.repeat(posts.starts[:-1], posts.counts))
    return posts.without((opened >= since) & has(pc.string_is_ascii(posts.distinct)))


def each_once(posts: Words) -> Words:
    """A chant is no more evidence than one word of it."""
    spellings = posts.distinct.dictionary_encode().indices.to_numpy()[posts.indices]
    owners = np.repeat(np.arange(len(posts)), posts.counts)
    repeats = np.ones(len(owners), bool)
    repeats[np.unique(owners * len(posts.distinct) + spellings, return_index=True)[1]] = False
    return posts.without(repeats)


def english_values(posts: Words) -> np.ndarray:
    return np.fromiter(COMMONNESS.of_each(posts.distinct.to_pylist()), float, len(posts.distinct))


def is_rare_english(posts: Words) -> np.ndarray:
    """A quick test that most English posts fail, and that spares them the other lists."""
    # Whole hundredths add up exactly, in any order.
    return posts.sums(np.nan_to_num(100 * (english_values(posts) - ENGLISH)).round()) < 0


def is_foreign(posts: Words) -> np.ndarray:
    english = english_values(posts)
    is_word = ~np.isnan(english)
    spellings = posts.distinct.to_pylist()
    in_other_script = posts.sums(other_script_leads(spellings) * is_word) > 0

    votes = read_lists(OTHERS_FILE).votes(spellings, english)
    unlisted = np.nan_to_num(NO_LIST - np.maximum(english, UNKNOWN_IN_ENGLISH))
    loses = (posts.sums(votes).max(axis=1) > MARGIN) | (posts.sums(unlisted) > NO_LIST_MARGIN)
    return in_other_script | (loses & (posts.sums(is_word.astype(int)) > 1))


def is_outvoted(posts: Words, languages: Collection[str]) -> np.ndarray:
    english, spellings = english_values(posts), posts.distinct.to_pylist()
    lists = read_lists(OTHERS_FILE, SCRIPTS_FILE, WRITTEN_FILE)
    votes = lists.votes(spellings, english)
    votes = np.maximum(votes, ENGLISH_WEIGHT * votes)
    own, near = ([*map(lists.languages.index, side)] for side in (RELATIVES, RELATIVES.values()))
    votes[:, own] = np.maximum(votes[:, own], KINSHIP * votes[:, near])

    is_read = np.isin(lists.languages, list(languages))
    borrowed = votes[:, is_read].max(axis=1, initial=0, keepdims=True) - SWITCH
    ours = posts.sums(np.maximum(votes[:, is_read], borrowed).clip(0)).max(axis=1, initial=0)
    has_unread = letters(posts, languages)[:, 1] > 0
    theirs = votes[:, ~is_read] + LETTER_VOTE * has_unread[:, None]
    has_seconder = posts.sums((theirs > 0).astype(np.int32)) > 1  # one word may be a name
    loses = (posts.sums(theirs) * has_seconder).max(axis=1) - ours > NEIGHBOUR_MARGIN

    has_our_accent = ~np.fromiter(map(str.isascii, spellings), bool) & ~has_unread
    known = np.nan_to_num(english - UNLISTED).clip(0) + LETTER_VOTE * has_our_accent
    latin = posts.sums(((other_script_leads(spellings) < 0) & ~np.isnan(english)).astype(int))
    is_latin = latin >= np.maximum(FEWEST_WORDS, posts.counts / 2)
    return loses | (is_latin & (ours + posts.sums(known) < FEWEST_VOTES * latin))


def letters(posts: Words, languages: Collection[str]) -> np.ndarray:
    counts = letter_counts(frozenset(languages)).of_each(posts.distinct.to_pylist())
    return np.array(list(counts), int).reshape(-1, 3)


def other_script_leads(words: list[str]) -> np.ndarray:
    """Each word's letters of other scripts, less its Latin ones."""
    sizes = np.fromiter(map(len, words), int, len(words))
    is_ascii = np.fromiter(map(str.isascii, words), bool, len(words))
    letters = np.frombuffer("".join(words).encode("utf-32-le"), "<U1")
    is_latin = (letters < "\u0370") | ((letters >= "\u1e00") & (letters < "\u1f00"))
    votes = np.strings.isalpha(letters) * np.where(is_latin, -1, 1)
    leads = np.bincount(np.repeat(np.arange(len(words)), sizes), votes, len(words))
    return np.where(is_ascii, -sizes, leads)
