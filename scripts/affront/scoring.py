"""Scoring a user's table: every row in order, or a review queue of the worst."""

import heapq
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa

from affront.errors import AffrontError
from affront.provenance import job_threads
from affront.scorer import Scorer
from affront.tables.table import Batch, Table, as_text, as_values, name_key
from affront.text.normaliser import normalise
from affront.text.status import STATUSES

PREFIX = "pred_"
BULK_BYTES = 12_000_000  # the larger a batch, the more often its words repeat
CELL_BYTES = 20  # a guess for every cell, so that a wide table makes shorter batches
# Batches in hand at once. linear's work is mostly Arrow's and NumPy's, but a fifth would only
# wait for the interpreter. The other models use all cores; a second batch is normalised meanwhile.
WORKERS = {"linear": 4, "compact": 2, "head": 2}

Scored = tuple[Batch, dict[str, pa.Array]]


@dataclass
class Scoring:
    scorer: Scorer
    table: Table
    text: int  # the position of the posts' column
    replace: bool = False  # whether columns of ours that the table already has may go
    advance: Callable[[int], None] = lambda rows: None
    statuses: Counter[str] = field(default_factory=Counter)
    labels: Counter[str] = field(default_factory=Counter)

    def kept_columns(self, added: list[str]) -> list[int]:
        clashes = [
            at for at, name in enumerate(self.table.names) if name_key(name) in map(name_key, added)
        ]
        if clashes and not self.replace:
            name = self.table.names[clashes[0]]
            raise AffrontError(f"the input already has a column '{name}'; --force replaces it")
        return [at for at in range(len(self.table.names)) if at not in clashes]

    def scored_batches(self, explain: bool) -> Iterator[Scored]:
        model = self.scorer.reader.manifest["recipe"]["model"]
        batches, workers = self.table.batches(), min(job_threads(), WORKERS.get(model, 1))
        if model == "linear":
            batches = merged(batches, self.text)

        def score(batch: Batch) -> Scored:
            return batch, self.scorer.score(as_text(batch[self.text]), explain)

        for batch, columns in in_parallel(score, batches, workers):
            for counter, name in (self.statuses, "status"), (self.labels, "label"):
                for tally in columns[name].drop_null().value_counts().to_pylist():
                    counter[tally["values"]] += tally["counts"]
            self.advance(len(columns["status"]))
            yield batch, columns

    def tally(self) -> str:
        statuses = ", ".join(f"{self.statuses[name]:,} {name}" for name in STATUSES)
        labels = ", ".join(f"{count:,} {label}" for label, count in self.labels.most_common())
        column = self.table.names[self.text]
        rows = self.statuses.total()
        return f"{rows:,} row(s) of '{column}': {statuses}. Labels: {labels or 'none'}."

    def every_row(self, explain: bool) -> tuple[list[str], Iterator[Batch]]:
        added = [PREFIX + name for name in self.scorer.columns(explain)]
        kept = self.kept_columns(added)
        batches = (
            [*(batch[at] for at in kept), *columns.values()]
            for batch, columns in self.scored_batches(explain)
        )
        return [*(self.table.names[at] for at in kept), *added], batches

    def review_queue(self, size: int) -> tuple[list[str], Iterator[Batch]]:
        if (
            not self.scorer.decision.positive
            or self.scorer.score(as_text(["a"]))["score"].null_count
        ):
            raise AffrontError("--top needs a model that gives posts a score for a positive label")
        ours = [*self.scorer.columns(explain=True), "repeats", "row"]
        # A user's labels are often in a column called "decision".
        decision = (
            "review_decision" if "decision" in map(name_key, self.table.names) else "decision"
        )
        added = [*(PREFIX + name for name in ours), decision]
        kept = self.kept_columns(added)
        queue = self.worst(size)
        posts = as_text([entry.cells[self.text] for entry in queue]).to_pylist()
        found = [
            [*entry.predicted, passage, entry.repeats, entry.row, None]
            for entry, passage in zip(queue, self.scorer.passages(posts), strict=True)
        ]
        theirs = [[entry.cells[at] for entry in queue] for at in kept]
        batch = [*theirs, *map(pa.array, zip(*found, strict=True))]
        return [*(self.table.names[at] for at in kept), *added], iter([batch] if queue else [])

    def worst(self, size: int) -> list["Entry"]:
        """Repeats have equal scores, so a post that has left the queue never comes back to it."""
        queue: dict[str, Entry] = {}
        first_row, cutoff = 1, -1.0
        for batch, columns in self.scored_batches(explain=False):
            scores = columns["score"].to_numpy(zero_copy_only=False)
            rows = np.flatnonzero(scores >= cutoff)
            keys = normalise(as_text(batch[self.text]).take(rows)).texts().to_pylist()
            cells, predicted = (list(map(as_values, part)) for part in (batch, columns.values()))
            for row, key in zip(rows.tolist(), keys, strict=True):
                if key not in queue:
                    own, ours = ([column[row] for column in part] for part in (cells, predicted))
                    queue[key] = Entry(scores[row], first_row + row, own, ours)
                queue[key].repeats += 1
            first_row += len(scores)
            queue = dict(
                heapq.nsmallest(size, queue.items(), key=lambda item: (-item[1].score, item[1].row))
            )
            if len(queue) == size:
                cutoff = min(entry.score for entry in queue.values())
        return list(queue.values())


@dataclass
class Entry:
    score: float
    row: int
    cells: list[Any]
    predicted: list[Any]
    repeats: int = 0


def merged(batches: Iterator[Batch], text: int) -> Iterator[Batch]:
    while True:
        group, size = [], 0
        for batch in batches:
            group.append(batch)
            size += as_text(batch[text]).nbytes + CELL_BYTES * len(batch) * len(batch[text])
            if size > BULK_BYTES:
                break
        if not group:
            return
        yield [
            pa.concat_arrays(parts) if isinstance(parts[0], pa.Array) else list(chain(*parts))
            for parts in zip(*group, strict=True)
        ]


def in_parallel(
    work: Callable[[Batch], Scored], batches: Iterable[Batch], workers: int
) -> Iterator[Scored]:
    """In order, and never reading far ahead."""
    with ThreadPoolExecutor(workers) as pool:
        running: deque[Future[Scored]] = deque()
        for batch in batches:
            running.append(pool.submit(work, batch))
            if len(running) > workers:
                yield running.popleft().result()
        yield from (future.result() for future in running)
