"""Keeping the worst posts of a table as its batches go by."""

import heapq
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from affront.tables.table import Batch, concatenated, taken
from affront.text.normaliser import normalise

Scored = tuple[Batch, dict[str, pa.Array]]


@dataclass
class Entry:
    score: float
    row: int
    held_at: int  # its position in the queue's columns
    repeats: int = 0


@dataclass
class Queue:
    """The highest scores so far, with duplicates merged. Their rows stay in typed columns."""

    size: int
    entries: dict[tuple[str, str | None], Entry] = field(default_factory=dict)
    scored: Scored | None = None
    seen: int = 0

    def add(
        self, batch: Batch, columns: dict[str, pa.Array], posts: pa.Array, scores: np.ndarray
    ) -> None:
        """Duplicates have equal scores, so a post that has left the queue never comes back."""
        held = len(self.entries)
        cutoff = min(entry.score for entry in self.entries.values()) if held == self.size else -1
        rows = np.flatnonzero(scores >= cutoff)
        for row, key in zip(rows.tolist(), repeat_keys(posts, columns, rows), strict=True):
            if key not in self.entries:
                self.entries[key] = Entry(scores[row], self.seen + row, held + row)
            self.entries[key].repeats += 1
        self.seen += len(scores)
        self.entries = dict(
            heapq.nsmallest(
                self.size, self.entries.items(), key=lambda item: (-item[1].score, item[1].row)
            )
        )
        both = [*batch, *columns.values()]
        if self.scored:
            both = concatenated([[*self.scored[0], *self.scored[1].values()], both])
        both = [taken(cells, [entry.held_at for entry in self.entries.values()]) for cells in both]
        self.scored = both[: len(batch)], dict(zip(columns, both[len(batch) :], strict=True))
        for at, entry in enumerate(self.entries.values()):
            entry.held_at = at


def repeat_keys(
    posts: pa.Array, columns: Mapping[str, pa.Array], rows: np.ndarray
) -> Iterator[tuple[str, str | None]]:
    """For each of those rows, what it shares with its repeats."""
    texts = normalise(posts.take(rows)).texts().to_pylist()
    # The same words are another post where markup makes a quote of some of them.
    reasons = columns.get("reasons", pa.nulls(len(posts))).take(rows).to_pylist()
    return zip(texts, reasons, strict=True)
