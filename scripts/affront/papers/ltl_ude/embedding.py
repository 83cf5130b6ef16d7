"""The vectors view of a post: the sum of its words' vectors, and how many words had one."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from affront.files import read_json
from affront.text.tokenizer import tokens_view

LONGEST_WORD = 32  # in the encoder's word pieces


class WordVectors:
    """`folder` holds converted vectors, or an encoder that is shown each word alone."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.encoder = folder, None
        if (folder / "words.json").exists():
            self.rows = {word: row for row, word in enumerate(read_json(folder / "words.json"))}
        else:
            from affront.training.neural.encoder import Encoder

            self.encoder = Encoder(folder, "mean", LONGEST_WORD)

    def of(self, texts: Sequence[str]) -> np.ndarray:
        return self.pool([tokens_view(text) for text in texts])

    def look_up(self, words: list[str]) -> tuple[list[str], np.ndarray]:
        """The words that have a vector, and those vectors."""
        if self.encoder:
            return words, self.encoder.infer(words)
        known = [word for word in words if word in self.rows]
        matrix = np.load(self.folder / "vectors.npy", mmap_mode="r")
        return known, matrix[[self.rows[word] for word in known]]

    def pool(self, posts: Sequence[Sequence[str]]) -> np.ndarray:
        # As in the LTL-UDE authors' code, only alphabetic tokens have a vector.
        words, vectors = self.look_up(sorted({t for post in posts for t in post if t.isalpha()}))
        row_of = {word: row for row, word in enumerate(words)}
        pooled = np.zeros(len(posts), [("sum", np.float32, vectors.shape[1]), ("words", np.int32)])
        for index, post in enumerate(posts):
            rows = [row_of[token] for token in post if token in row_of]
            pooled[index] = vectors[rows].sum(axis=0), len(rows)
        return pooled
