"""Cutting a long post into overlapping passages."""

import re
from typing import Literal

import numpy as np
import pyarrow.compute as pc

from affront.text.words import Words

LONGEST_WHOLE = 400  # characters
HALF_PASSAGE = re.compile(r"\S.{0,118}(?=\s|$)|\S{120}", re.DOTALL)
HALF_CLAUSE = re.compile(r"\S.{0,38}(?=\s|$)|\S{40}", re.DOTALL)
HALF_PHRASE = 7  # words
PAGE, PAGE_OVERLAP = 4000, 100  # characters
CLAUSE_END = re.compile(r"(?<=[.,;:!?])\s+|(?<=[。，！？])|\n+")


def overlapping(text: str, half: re.Pattern[str]) -> list[str]:
    """Stretches of two halves each, so that any few words lie whole within one."""
    halves = [match.span() for match in half.finditer(text)]
    return [
        text[first[0] : last[1]] for first, last in zip(halves, halves[1:] or halves, strict=False)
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


def cut(posts: Words, length: Literal["tweet", "phrase"]) -> tuple[Words, np.ndarray]:
    """The passages, and for each the number of its post. A short post is its own passage."""
    is_long = posts.sums(pc.utf8_length(posts.distinct).to_numpy() + 1) - 1 > LONGEST_WHOLE
    if not is_long.any():
        return posts, np.arange(len(posts))
    passages, counts = (tweets if length == "tweet" else phrases)(posts.filter(is_long))
    owners = np.append(np.flatnonzero(~is_long), np.repeat(np.flatnonzero(is_long), counts))
    return posts.filter(~is_long).trimmed() + passages, owners
