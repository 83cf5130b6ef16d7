"""Cutting a long post into overlapping passages."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from affront.text.alphabets import HAN
from affront.text.words import Words

LONGEST_WHOLE, HALF_PASSAGE, HALF_CLAUSE = 400, 120, 40  # letters
# A Chinese, Japanese or Korean character is about a token, and says as much as this many letters.
DENSE, DENSE_WIDTH = re.compile(f"[{HAN}\u3040-\u30ff\uac00-\ud7a3]"), 3
UNSPACED = re.compile(f"{DENSE.pattern}|[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]")  # Thai and kin
# Up to the last sentence's end, or else a pause, or else a letter that is not a Thai vowel sign.
LAST_BREAK = re.compile(
    r"(?s).*[。!?！？]|.*[,;:，；：、\s]|.*(?=[^\u0e30-\u0e3a\u0e47-\u0e4e])|.*"
)
HALF_PHRASE = 7  # words
PAGE, PAGE_OVERLAP = 4000, 100  # characters
CLAUSE_END = re.compile(
    rf"(?<=[.,;:!?،؟।])\s+|(?<=[。，；！？])(?![。！？」』”）])|(?<=[,;!?])(?={DENSE.pattern})|\n+"
)


def spans(text: str, width: int) -> Iterator[tuple[int, int]]:
    """Stretches of up to that many letters, which end at spaces."""
    found = re.finditer(rf"(?s)\S.{{0,{width - 2}}}(?=\s|$)|\S{{{width}}}", text)
    return map(re.Match.span, found)


def unspaced_spans(text: str, width: int) -> Iterator[tuple[int, int]]:
    """The same for a script without spaces. Each ends at the best break in its last two thirds."""
    before = [0, *accumulate(DENSE_WIDTH if DENSE.match(letter) else 1 for letter in text)]
    start = 0
    while start < len(text):
        end = bisect_right(before, before[start] + width) - 1
        if end < len(text) and (found := LAST_BREAK.match(text, start + (end - start) // 3, end)):
            end = found.end()
        if not text[start:end].isspace():
            yield start, end
        start = end


def overlapping(text: str, half: int) -> list[str]:
    """Stretches of two halves each, so that any few words lie whole within one."""
    is_spaced = text.isascii() or not UNSPACED.search(text)
    halves = list((spans if is_spaced else unspaced_spans)(text, half))
    return [
        text[first[0] : last[1]].strip()
        for first, last in zip(halves, halves[1:] or halves, strict=False)
    ]


def clauses(post: str) -> list[str]:
    """The parts of a post that may be shown as the reason for its score."""
    return [
        part for clause in CLAUSE_END.split(post) for part in overlapping(clause, HALF_CLAUSE)
    ] or [post]


def pages(post: str) -> list[str]:
    """Long stretches, which overlap by more than a clause."""
    return [post[at : at + PAGE + PAGE_OVERLAP] for at in range(0, len(post), PAGE)]


def tweets(posts: Words) -> tuple[Words, np.ndarray]:
    """Passages of a tweet's length, and how many each post has."""
    pieces = [overlapping(post, HALF_PASSAGE) for post in posts.texts().to_pylist()]
    counts = np.array([len(passages) for passages in pieces])
    return Words.of([passage for passages in pieces for passage in passages]), counts


def phrases(posts: Words) -> tuple[Words, np.ndarray]:
    """Passages of a few words, and how many each post has."""
    counts = np.maximum(1, (posts.counts - 1) // HALF_PHRASE)
    first = ranges(posts.starts[:-1], counts, step=HALF_PHRASE)
    sizes = np.minimum(2 * HALF_PHRASE, np.repeat(posts.starts[1:], counts) - first)
    indices = posts.indices[ranges(first, sizes)]
    return Words(posts.distinct, indices, np.append(0, np.cumsum(sizes))), counts


def ranges(starts: np.ndarray, sizes: np.ndarray, step: int = 1) -> np.ndarray:
    """[0, 10] and [2, 3] give [0, 1, 10, 11, 12]."""
    offsets = (starts - step * (np.cumsum(sizes) - sizes)).astype(np.int32)
    return np.repeat(offsets, sizes) + np.arange(0, step * sizes.sum(), step, dtype=np.int32)


def widths(words: pa.Array) -> np.ndarray:
    dense = pc.count_substring_regex(words, DENSE.pattern).to_numpy()
    return pc.utf8_length(words).to_numpy() + (DENSE_WIDTH - 1) * dense


def cut(posts: Words, length: Literal["tweet", "phrase"]) -> tuple[Words, np.ndarray]:
    """The passages, and for each the number of its post. A short post is its own passage."""
    sizes = (
        widths(posts.distinct) if length == "tweet" else pc.utf8_length(posts.distinct).to_numpy()
    )
    is_long = posts.sums(sizes + 1) - 1 > LONGEST_WHOLE
    if not is_long.any():
        return posts, np.arange(len(posts))
    passages, counts = (tweets if length == "tweet" else phrases)(posts.filter(is_long))
    owners = np.append(np.flatnonzero(~is_long), np.repeat(np.flatnonzero(is_long), counts))
    return posts.filter(~is_long).trimmed() + passages, owners
