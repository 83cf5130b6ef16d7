"""Hashed features that need no vocabulary: words, their byte n-grams, and pairs of words.

The hash is part of the model format: saved weights mean nothing under another.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from affront.text.normaliser import Words

BITS = 18
BUCKETS = 1 << BITS
NGRAM_SIZES = (3, 4, 5)
NGRAM_WEIGHT, PAIR_WEIGHT = 0.35, 0.7
MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def bucket(hashes: np.ndarray) -> np.ndarray:
    return ((hashes * MULTIPLIER) >> np.uint64(64 - BITS)).astype(np.int32)


def spell(words: pa.Array) -> tuple[csr_array, np.ndarray]:
    """Each word's features, and its hash. Punctuation at its edges does not count."""
    space, nothing = (pa.scalar(text, pa.large_string()) for text in (" ", ""))
    padded = pc.binary_join_element_wise(space, pc.utf8_trim(words, ".,!?:;\"'()"), space, nothing)
    lengths = pc.binary_length(padded).to_numpy()
    codes = np.frombuffer(padded.buffers()[2], np.uint8, lengths.sum()).astype(np.uint64)
    owners = np.repeat(np.arange(len(words)), lengths)
    rows, buckets, whole = [], [], np.zeros(len(words), np.uint64)
    hashes = codes
    for size in range(2, max(NGRAM_SIZES) + 1):
        hashes = (hashes[:-1] * np.uint64(257) + codes[size - 1 :]).astype(np.uint64)
        inside = owners[: len(hashes)] == owners[size - 1 :]
        if size in NGRAM_SIZES:
            rows.append(owners[size - 1 :][inside])
            buckets.append(bucket(hashes[inside]))
        mixed = hashes[inside] * MULTIPLIER
        np.add.at(whole, owners[size - 1 :][inside], mixed ^ (mixed >> np.uint64(29)))
    values = np.append(np.full(sum(map(len, rows)), NGRAM_WEIGHT), np.ones(len(words)))
    places = (
        np.concatenate([*rows, np.arange(len(words))]),
        np.concatenate([*buckets, bucket(whole)]),
    )
    return csr_array((values.astype(np.float32), places), shape=(len(words), BUCKETS)), whole


@dataclass
class Features:
    """The texts-by-buckets matrix `counts @ spellings + pairs`, never multiplied out."""

    counts: csr_array
    spellings: csr_array
    pairs: csr_array

    @classmethod
    def of(cls, texts: pa.Array) -> Self:
        words = Words.of(texts)
        spellings, hashes = spell(words.distinct)
        lengths = np.diff(words.starts)
        # Dividing by less than the length keeps an insult from being lost in a longer post.
        values = np.repeat((lengths**-0.25).astype(np.float32), lengths)
        own = hashes[words.indices]
        previous = np.roll(own, 1)
        previous[words.starts[:-1]] = 0
        paired = bucket(previous * np.uint64(31) + own + np.uint64(1))
        return cls(
            csr_array((values, words.indices, words.starts), shape=(len(texts), len(hashes))),
            spellings,
            csr_array((values * PAIR_WEIGHT, paired, words.starts), shape=(len(texts), BUCKETS)),
        )

    def times(self, weights: np.ndarray) -> np.ndarray:
        return self.counts @ (self.spellings @ weights) + self.pairs @ weights

    def transposed_times(self, values: np.ndarray) -> np.ndarray:
        return self.spellings.T @ (self.counts.T @ values) + self.pairs.T @ values
