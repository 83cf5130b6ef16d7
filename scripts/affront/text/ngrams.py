"""Hashed features that need no vocabulary: words, their byte n-grams, and pairs of words.

The hash is part of the model format: saved weights mean nothing under another.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from affront.text.words import Words

BITS = 18
BUCKETS = 1 << BITS
NGRAM_SIZES = (3, 4, 5)
NGRAM_WEIGHT, PAIR_WEIGHT = 0.35, 0.35
MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def bucket(hashes: np.ndarray) -> np.ndarray:
    return ((hashes * MULTIPLIER) >> np.uint64(64 - BITS)).astype(np.int32)


def spell(words: pa.Array) -> tuple[csr_array, np.ndarray]:
    """Each word's features, and its hash. Punctuation at its edges does not count."""
    space, nothing = (pa.scalar(text, pa.large_string()) for text in (" ", ""))
    padded = pc.binary_join_element_wise(space, pc.utf8_trim(words, ".,!?:;\"'()"), space, nothing)
    lengths = pc.binary_length(padded).to_numpy()
    codes = np.frombuffer(padded.buffers()[2], np.uint8, lengths.sum()).astype(np.uint64)
    starts = np.append(0, np.cumsum(lengths))
    left = np.repeat(starts[1:], lengths) - np.arange(len(codes))  # bytes to the word's end
    # Each byte has a cell for each size of n-gram that starts there; it is zero if none fits.
    buckets = np.empty((len(codes), len(NGRAM_SIZES)), np.int32)
    values = np.empty(buckets.shape, np.float32)
    hashes, shares = codes, np.zeros(len(codes), np.uint64)
    for size in range(2, max(NGRAM_SIZES) + 1):
        hashes = hashes * np.uint64(257) + np.roll(codes, 1 - size)
        fits = left >= size
        if size in NGRAM_SIZES:
            column = NGRAM_SIZES.index(size)
            buckets[:, column], values[:, column] = bucket(hashes), fits * np.float32(NGRAM_WEIGHT)
        mixed = hashes * MULTIPLIER
        shares += (mixed ^ (mixed >> np.uint64(29))) * fits
    whole = np.add.reduceat(shares, starts[:-1])
    # No n-gram starts at a word's last byte, so the word itself takes that cell.
    buckets[starts[1:] - 1, 0], values[starts[1:] - 1, 0] = bucket(whole), 1
    cells = values.ravel(), buckets.ravel(), (starts * len(NGRAM_SIZES)).astype(np.int32)
    return csr_array(cells, shape=(len(words), BUCKETS)), whole


@dataclass
class Features:
    """The texts-by-buckets matrix `counts @ spellings + pairs`, never multiplied out."""

    counts: csr_array
    spellings: csr_array
    pairs: csr_array

    @classmethod
    def of(cls, words: Words) -> Self:
        spellings, hashes = spell(words.distinct)
        lengths = words.counts
        # Dividing by less than the length keeps an insult from being lost in a longer post.
        values = np.repeat((lengths.clip(1) ** -0.25).astype(np.float32), lengths)
        own = hashes[words.indices]
        previous = np.roll(own, 1)
        previous[words.starts[:-1][lengths > 0]] = 0
        paired = bucket(previous * np.uint64(31) + own + np.uint64(1))
        return cls(
            csr_array((values, words.indices, words.starts), shape=(len(words), len(hashes))),
            spellings,
            csr_array((values * PAIR_WEIGHT, paired, words.starts), shape=(len(words), BUCKETS)),
        )

    def times(self, weights: np.ndarray) -> np.ndarray:
        return self.counts @ (self.spellings @ weights) + self.pairs @ weights

    def transposed_times(self, values: np.ndarray) -> np.ndarray:
        return self.spellings.T @ (self.counts.T @ values) + self.pairs.T @ values
