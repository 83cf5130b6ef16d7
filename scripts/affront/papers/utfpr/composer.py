"""UTFPR's network: characters make word vectors, and those make a post's vector."""

from collections.abc import Container, Sequence

import torch
from torch import nn

from affront.papers.utfpr.sequences import SequenceReader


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
