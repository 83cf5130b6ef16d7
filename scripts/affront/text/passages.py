"""Cutting a long post into overlapping passages of a tweet's length."""

import re

import numpy as np
import pyarrow.compute as pc

from affront.text.words import Words

LONGEST_WHOLE = 400  # characters
HALF_PASSAGE = re.compile(r"\S.{0,118}(?=\s|$)|\S{120}", re.DOTALL)
HALF_CLAUSE = re.compile(r"\S.{0,38}(?=\s|$)|\S{40}", re.DOTALL)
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


def cut(posts: Words) -> tuple[Words, np.ndarray]:
    """The passages, and for each the number of its post. A short post is its own passage."""
    is_long = posts.sums(pc.utf8_length(posts.distinct).to_numpy() + 1) - 1 > LONGEST_WHOLE
    if not is_long.any():
        return posts, np.arange(len(posts))
    pieces = [overlapping(post, HALF_PASSAGE) for post in posts.filter(is_long).texts().to_pylist()]
    owners = np.repeat(np.flatnonzero(is_long), [len(passages) for passages in pieces])
    flat = Words.of([passage for passages in pieces for passage in passages])
    return posts.filter(~is_long).trimmed() + flat, np.append(np.flatnonzero(~is_long), owners)
