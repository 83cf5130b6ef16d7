"""Cutting a long post into overlapping passages of a tweet's length."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from affront.text.normaliser import as_arrow

LONGEST_WHOLE = 400  # characters
HALF_PASSAGE = re.compile(r"\S.{0,118}(?=\s|$)|\S{120}", re.DOTALL)


def passages_of(post: str) -> list[str]:
    halves = HALF_PASSAGE.findall(post)
    return [" ".join(halves[first : first + 2]) for first in range(max(1, len(halves) - 1))]


def cut(posts: pa.Array) -> tuple[pa.Array, np.ndarray]:
    """The passages, and for each the number of its post. A short post is its own passage."""
    is_long = pc.utf8_length(posts).to_numpy() > LONGEST_WHOLE
    pieces = [passages_of(post) for post in posts.filter(is_long).to_pylist()]
    owners = np.repeat(np.flatnonzero(is_long), [len(passages) for passages in pieces])
    flat = as_arrow([passage for passages in pieces for passage in passages])
    return pa.concat_arrays([posts.filter(~is_long), flat]), np.append(
        np.flatnonzero(~is_long), owners
    )
