"""UTFPR's network: characters make word vectors, and those make a post's vector."""

from collections.abc import Container, Sequence
from itertools import chain

import numpy as np
import torch
from torch import nn
from torch.nn.utils.rnn import PackedSequence


class SequenceReader(nn.Module):
    """A bidirectional GRU that gives one vector for each sequence: its two final states."""

    def __init__(self, inputs: int, size: int, layers: int, dropout: float) -> None:
        super().__init__()
        self.gru = nn.GRU(inputs, size, layers, dropout=dropout * (layers > 1), bidirectional=True)

    def forward(self, table: torch.Tensor, sequences: Sequence[Sequence[int]]) -> torch.Tensor:
        """Each sequence lists rows of `table`. They are packed without ever being padded."""
        lengths = np.array([len(sequence) for sequence in sequences])
        order = np.argsort(-lengths, kind="stable")
        steps = np.concatenate([np.arange(length) for length in lengths[order]])
        rows = np.fromiter(chain.from_iterable(sequences[index] for index in order), np.int64)
        by_step = torch.from_numpy(rows[np.argsort(steps, kind="stable")])
        inputs = nn.functional.embedding(by_step, table)
        _, final = self.gru(PackedSequence(inputs, torch.from_numpy(np.bincount(steps))))
        return torch.cat([final[-2], final[-1]], dim=1)[np.argsort(order)]


class Composer(nn.Module):
    def __init__(
        self,
        alphabet: str,
        classes: int,
        character_size: int,
        size: int,
        layers: int,
        dropout: float,
    ) -> None:
        super().__init__()
        self.codes = {character: code for code, character in enumerate(alphabet, 1)}
        self.characters = nn.Embedding(len(alphabet) + 1, character_size)  # 0 is any other
        self.word_reader = SequenceReader(character_size, size, layers, dropout)
        self.post_reader = SequenceReader(2 * size, size, layers, dropout)
        self.dropout = nn.Dropout(dropout)
        self.output = nn.Linear(2 * size, classes)

    def forward(
        self, posts: Sequence[Sequence[str]], vocabulary: Container[str] | None = None
    ) -> torch.Tensor:
        """With a vocabulary, each word outside it is a vector of ones."""
        rows: dict[str, int] = {}  # a word that a batch repeats is read once
        sequences = [
            [rows.setdefault(word, len(rows)) for word in (post if len(post) else [" "])]
            for post in posts
        ]
        spellings = [[self.codes.get(character, 0) for character in word] for word in rows]
        words = self.word_reader(self.characters.weight, spellings)
        if vocabulary is not None:
            words[[row for word, row in rows.items() if word not in vocabulary]] = 1.0
        return self.output(self.dropout(self.post_reader(self.dropout(words), sequences)))
