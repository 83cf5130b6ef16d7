"""A table that is read in batches, and what the user has said about it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, count, islice

import pyarrow as pa

from affront.errors import AffrontError
from affront.tables.cells import Column, as_text
from affront.tables.columns import name_key, post_columns

__all__ = ["Batch", "Column", "Hints", "Table", "as_text", "concatenated", "name_key", "taken"]

Batch = list[Column]

BATCH_ROWS = 2000
BATCH_CHARACTERS = 8_000_000
SAMPLE_ROWS = 500
MOST_COLUMNS = 16_384  # as in Excel
LATE_KEYS = "\0"  # the column for keys that a stream's first records lacked


@dataclass
class Hints:
    """What the user has said about the file."""

    columns: Sequence[str] = ()
    format: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    header: bool | None = None
    prints_records: bool = False  # as JSON Lines, whose keys need not be known beforehand


@dataclass
class Table:
    """An empty batch means that the input has paused, so the rows before it are due."""

    names: list[str]
    batches: Callable[[], Iterator[Batch]]
    rows: int  # at most so many, as empty ones are counted; 0 for lines that are still coming
    remarks: list[str] = field(default_factory=list)  # choices made in reading it
    left_out: list[str] = field(default_factory=list)  # what the file has, and a copy would lack
    aliases: dict[str, str] = field(default_factory=dict)  # a column's name, by its path in JSON
    text: int | None = None  # the position of the posts, if the reader knows it
    numbers: Callable[[], Iterable[int]] = lambda: count(1)  # of the rows, empty ones counted

    def position(self, wanted: str, option: str) -> int:
        """The column with that name or dotted path, in any letter case, or with that number."""
        wanted = self.aliases.get(wanted, wanted)
        exact = [at for at, name in enumerate(self.names) if name == wanted]
        found = exact or [
            at for at, name in enumerate(self.names) if name_key(name) == name_key(wanted)
        ]
        if not found and wanted.isdecimal() and 0 < int(wanted) <= len(self.names):
            return int(wanted) - 1
        if len(found) != 1:
            columns = "no column is" if not found else f"{len(found)} columns are"
            raise AffrontError(f"{columns} named '{wanted}' ({option}). {self.listing()}")
        return found[0]

    def text_position(self, wanted: str | None) -> int:
        if wanted is not None:
            return self.position(wanted, "--text")
        if self.text is not None or len(self.names) == 1:
            return self.text or 0
        batch: Batch = next(self.batches(), [[]] * len(self.names))
        found = post_columns(self.names, [column[:SAMPLE_ROWS] for column in batch])
        if len(found) != 1:
            raise AffrontError(f"say which column has the posts, with --text. {self.listing()}")
        return found[0]

    def row_numbers(self, read: int) -> Iterable[int]:
        """Of the rows that were read, as the user counts them: from 1, with any empty ones."""
        return islice(self.numbers() if read < self.rows else count(1), read)

    def listing(self) -> str:
        names = (f"{number} '{name[:60]}'" for number, name in enumerate(self.names[:100], 1))
        return f"The columns are: {', '.join(names)}."


def in_batches[T](rows: Iterator[T], longest: int, width: int) -> Iterator[list[T]]:
    """Fewer at a time if a row has many characters or cells."""
    size = max(10, min(BATCH_ROWS, BATCH_CHARACTERS // (longest + 50 * width)))
    return iter(lambda: list(islice(rows, size)), [])


def taken(column: Column, rows: list[int]) -> Column:
    if not isinstance(column, pa.Array):
        return [column[row] for row in rows]
    try:
        return column.take(pa.array(rows, pa.int64()))
    except pa.ArrowNotImplementedError:  # string views
        return pa.array(taken(column.to_pylist(), rows), column.type)


def concatenated(batches: Sequence[Batch]) -> Batch:
    return [
        pa.concat_arrays(parts) if isinstance(parts[0], pa.Array) else list(chain(*parts))
        for parts in zip(*batches, strict=True)
    ]
