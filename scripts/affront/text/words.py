"""A batch of texts as indices into its distinct words, so that Python sees each word once."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

type Texts = Sequence[str] | np.ndarray | pa.Array


def as_arrow(texts: Texts) -> pa.Array:
    if isinstance(texts, pa.Array):
        return texts.cast(pa.large_string())
    return pa.array(texts, pa.large_string())


@dataclass
class Words:
    distinct: pa.Array
    indices: np.ndarray
    starts: np.ndarray  # one for each text, and the end of the last

    @classmethod
    def of(cls, texts: Texts) -> Self:
        lists = pc.utf8_split_whitespace(as_arrow(texts))
        encoded = lists.flatten().dictionary_encode()
        words = cls(encoded.dictionary, encoded.indices.to_numpy(), lists.offsets.to_numpy())
        is_empty = pc.binary_length(words.distinct).to_numpy() == 0  # at a text's edges
        return words.without(is_empty[words.indices]) if is_empty.any() else words

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __add__(self, other: Self) -> Self:
        return type(self)(
            pa.concat_arrays([self.distinct, other.distinct]),
            np.append(self.indices, other.indices + len(self.distinct)),
            np.append(self.starts[:-1], other.starts + len(self.indices)),
        )

    @property
    def counts(self) -> np.ndarray:
        return np.diff(self.starts)

    def texts(self) -> pa.Array:
        lists = pa.LargeListArray.from_arrays(self.starts, self.distinct.take(self.indices))
        return pc.binary_join(lists, pa.scalar(" ", pa.large_string()))

    def sums(self, per_word: np.ndarray) -> np.ndarray:
        """The total, for each text, of a number or a row given for each distinct word."""
        totals = np.zeros((len(self), *per_word.shape[1:]))
        has_words = self.counts > 0
        totals[has_words] = np.add.reduceat(per_word[self.indices], self.starts[:-1][has_words])
        return totals

    def take(self, rows: np.ndarray) -> Self:
        lists = pa.LargeListArray.from_arrays(self.starts, self.indices).take(rows)
        return type(self)(self.distinct, lists.values.to_numpy(), lists.offsets.to_numpy())

    def filter(self, kept: np.ndarray) -> Self:
        return self if kept.all() else self.take(np.flatnonzero(kept))

    def without(self, dropped: np.ndarray) -> Self:
        """Less the words at those places in `indices`."""
        dropped_before = np.searchsorted(np.flatnonzero(dropped), self.starts)
        return type(self)(self.distinct, self.indices[~dropped], self.starts - dropped_before)

    def trimmed(self) -> Self:
        """Less the distinct words that no text has."""
        encoded = pa.array(self.indices).dictionary_encode()
        used = self.distinct.take(encoded.dictionary)
        return type(self)(used, encoded.indices.to_numpy(), self.starts)

    def rewritten(self, readings: Texts) -> Self:
        """With each distinct word replaced by its reading: any number of words."""
        expanded = self.of(readings).take(self.indices)
        return type(self)(expanded.distinct, expanded.indices, expanded.starts[self.starts])
