"""Cutting a long post into overlapping passages of a tweet's length."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from affront.text.normaliser import as_arrow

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


def cut(posts: pa.Array) -> tuple[pa.Array, np.ndarray]:
    """The passages, and for each the number of its post. A short post is its own passage."""
    is_long = pc.utf8_length(posts).to_numpy() > LONGEST_WHOLE
    pieces = [overlapping(post, HALF_PASSAGE) for post in posts.filter(is_long).to_pylist()]
    owners = np.repeat(np.flatnonzero(is_long), [len(passages) for passages in pieces])
    flat = as_arrow([passage for passages in pieces for passage in passages])
    return pa.concat_arrays([posts.filter(~is_long), flat]), np.append(
        np.flatnonzero(~is_long), owners
    )
