"""Scoring a user's table: every row in order, or a review queue of the worst."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import chain, count, groupby, islice

import pyarrow as pa

from affront.errors import AffrontError
from affront.models.outputs import LEADING, SEPARATOR, TRAILING, arranged
from affront.provenance import job_threads
from affront.ranking import Queue, Scored
from affront.scorer import Scorer
from affront.tables.columns import PREFIX
from affront.tables.table import Batch, Table, as_text, concatenated, name_key
from affront.tables.writing import Writer

BULK_BYTES = 12_000_000  # the larger a batch, the more often its words repeat
CELL_BYTES = 20  # a guess for every cell, so that a wide table makes shorter batches


def earlier_predictions(names: Sequence[str]) -> set[int]:
    """The positions of the columns that an earlier run added."""
    keys = list(map(name_key, names))
    leading, trailing = ([name_key(PREFIX + name) for name in part] for part in (LEADING, TRAILING))
    if leading[0] not in keys or trailing[0] not in keys:
        return set()
    between = range(keys.index(leading[0]), keys.index(trailing[0]))
    return {
        at
        for at, key in enumerate(keys)
        if key in leading + trailing or (at in between and key.startswith(f"{name_key(PREFIX)} "))
    }


@dataclass
class Scoring:
    scorer: Scorer
    table: Table
    text: int  # the position of the posts' column
    replace: bool = False  # whether columns of ours that the table already has may go
    advance: Callable[[int], None] = lambda rows: None
    statuses: Counter[str] = field(default_factory=Counter)
    labels: Counter[str] = field(default_factory=Counter)
    reasons: Counter[str] = field(default_factory=Counter)  # by the whole list of a post

    def kept_columns(self, added: list[str]) -> list[int]:
        names, keys = self.table.names, {name_key(PREFIX + name) for name in added}
        ours = earlier_predictions(names) | {
            at for at, name in enumerate(names) if name_key(name) in keys
        }
        if ours and not self.replace:
            raise AffrontError(
                f"the input already has a column '{names[min(ours)]}'; --force replaces it"
            )
        return [at for at in range(len(names)) if at not in ours]

    def scored_batches(self, explain: bool) -> Iterator[Scored]:
        model = self.scorer.manifest.recipe.model
        workers = min(job_threads(), self.scorer.concurrency)

        def score(batch: Batch) -> Scored:
            return batch, self.scorer.score(as_text(batch[self.text]), explain)

        # An empty batch marks a pause in the input. All before it is scored without waiting.
        for has_rows, run in groupby(self.table.batches(), key=lambda batch: len(batch[0]) > 0):
            batches: Iterator[Batch] = islice(run, None if has_rows else 1)
            if model == "linear":
                batches = merged(batches, self.text)
            for batch, columns in in_parallel(score, batches, workers):
                self.count(columns)
                self.advance(len(columns["status"]))
                yield batch, columns

    def count(self, columns: dict[str, pa.Array]) -> None:
        counters = {"status": self.statuses, "label": self.labels, "reasons": self.reasons}
        for name in counters.keys() & columns.keys():
            for tally in columns[name].drop_null().value_counts().to_pylist():
                counters[name][tally["values"]] += tally["counts"]

    def tally(self) -> str:
        possible = "ok", "empty", self.scorer.foreign_status, "too_long"
        statuses = ", ".join(f"{self.statuses[name]:,} {name}" for name in possible)
        column = self.table.names[self.text]
        rows = self.statuses.total()
        line = f"{rows:,} row(s) of '{column}': {statuses}. Labels: {counted(self.labels)}."
        reasons: Counter[str] = Counter()
        for some, posts in self.reasons.items():
            reasons.update(dict.fromkeys(some.split(SEPARATOR), posts))
        if reasons:
            line += f" Reasons, on {self.reasons.total():,} row(s): {counted(reasons)}."
        return line

    def every_row(self, explain: bool) -> tuple[list[str], Iterator[Batch]]:
        added = self.scorer.columns(explain)
        kept = self.kept_columns(added)
        batches = (
            [*(batch[at] for at in kept), *(columns[name] for name in added)]
            for batch, columns in self.scored_batches(explain)
        )
        return [*(self.table.names[at] for at in kept), *(PREFIX + name for name in added)], batches

    def review_queue(self, size: int) -> tuple[list[str], Iterator[Batch]]:
        if not self.scorer.can_rank:
            raise AffrontError("--top needs a model that gives posts a score for a positive label")
        added = arranged([*self.scorer.columns(explain=True), "repeats", "row"])
        kept = self.kept_columns(added)
        names = [*(self.table.names[at] for at in kept), *(PREFIX + name for name in added)]
        names.append(decision_name(names))
        queue = Queue(size)
        for batch, columns in self.scored_batches(explain=False):
            queue.add(batch, columns, as_text(batch[self.text]), self.scorer.priorities(columns))
        if queue.scored is None:
            return names, iter([])

        batch, columns = queue.scored
        entries = queue.entries.values()
        reasons = columns["reasons"].to_pylist() if "reasons" in columns else None
        posts = as_text(batch[self.text]).to_pylist()
        columns["passage"] = as_text(self.scorer.passages(posts, reasons))
        columns["repeats"] = pa.array([entry.repeats for entry in entries], pa.int64())
        columns["row"] = pa.array(self.row_numbers([entry.row for entry in entries]), pa.int64())
        blank = pa.nulls(len(entries), pa.large_string())
        return names, iter([[*(batch[at] for at in kept), *map(columns.get, added), blank]])

    def row_numbers(self, rows: list[int]) -> list[int]:
        numbers, wanted = self.table.row_numbers(self.statuses.total()), set(rows)
        pairs = zip(range(max(rows, default=-1) + 1), numbers, strict=False)
        found = {row: number for row, number in pairs if row in wanted}
        return [found[row] for row in rows]


def score_table(
    scorer: Scorer,
    table: Table,
    writer: Writer,
    *,
    text: str | None,
    explain: bool,
    top: int | None,
    replace: bool,
    advance: Callable[[int], None] = lambda rows: None,
) -> str:
    """Write every row, or a queue of the `top` worst, and return a summary for the user."""
    writer.check_size(min(table.rows, top or table.rows))
    scoring = Scoring(scorer, table, table.text_position(text), replace, advance)
    writer.write(*(scoring.review_queue(top) if top else scoring.every_row(explain)))
    summary = scoring.tally()
    if table.remarks:
        summary += f" In the input, affront {' and '.join(table.remarks)}."
    if writer.escaped:
        summary += f" Escaped {writer.escaped:,} would-be formula(s) with a ' (--raw does not)."
    return summary


def counted(counter: Counter[str]) -> str:
    """A label such as 0 or 1 would run into its count."""
    counts = (
        f"{count:,} {name}" if name[:1].isalpha() else f'{count:,} labelled "{name}"'
        for name, count in counter.most_common()
    )
    return ", ".join(counts) or "none"


def decision_name(names: Sequence[str]) -> str:
    """A new one: the user's labels or earlier decisions may be in a column of the usual name."""
    choices = chain(["decision", "review_decision"], (f"review_decision_{n}" for n in count(2)))
    return next(name for name in choices if name_key(name) not in map(name_key, names))


def merged(batches: Iterator[Batch], text: int) -> Iterator[Batch]:
    group, size = [], 0
    for batch in batches:
        group.append(batch)
        size += as_text(batch[text]).nbytes + CELL_BYTES * len(batch) * len(batch[text])
        if size > BULK_BYTES:
            yield concatenated(group)
            group, size = [], 0
    if group:
        yield concatenated(group)


def in_parallel[T, Done](
    work: Callable[[T], Done], batches: Iterable[T], workers: int
) -> Iterator[Done]:
    """In order, and never reading far ahead."""
    with ThreadPoolExecutor(workers) as executor:
        running: deque[Future[Done]] = deque()
        for batch in batches:
            running.append(executor.submit(work, batch))
            if len(running) > workers:
                yield running.popleft().result()
        yield from (future.result() for future in running)
