"""From rows of cells to a table: finding the header below any title, and dropping empty rows."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from affront.errors import AffrontError
from affront.tables.table import (
    BATCH_CHARACTERS,
    BATCH_ROWS,
    TEXT_NAMES,
    Batch,
    Table,
    name_key,
    spell,
    words_per_cell,
)

Row = Sequence[Any]

SAMPLE_ROWS = 500
LONGEST_TITLE = 20  # rows
LONGEST_NAME = 60


def filled(row: Row) -> list[int]:
    return [at for at, cell in enumerate(row) if (spell(cell) or "").strip()]


def find_header(sample: list[list[str]], wanted: Sequence[str]) -> tuple[int, bool]:
    """The first row of the table proper, and whether that is a header."""
    counts = [len(filled(row)) for row in sample]
    usual = sorted(count for count in counts if count)[(len(counts) - counts.count(0)) // 2]
    top = [at for at, count in enumerate(counts) if count][:LONGEST_TITLE]

    def below(at: int, column: int) -> list[str]:
        return [row[column] for row in sample[at + 1 :] if column < len(row)]

    def names_the_posts(at: int) -> bool:
        return any(
            not name.isdecimal()
            and (name in wanted or (name in TEXT_NAMES and words_per_cell(below(at, column)) > 1))
            for column, name in enumerate(map(name_key, sample[at]))
        )

    for at in top:
        if counts[at] >= min(usual, 2) and names_the_posts(at):
            return at, True

    first = next(at for at, count in enumerate(counts) if count >= usual - (usual > 2))
    names = {column: sample[first][column] for column in filled(sample[first])}
    is_data = any(
        len(name) > LONGEST_NAME
        or (len(name.split()) > 3 and words_per_cell(below(first, column)) >= 3)
        or not any(map(str.isalpha, name))
        or name in below(first, column)
        for column, name in names.items()
    )
    if is_data or (usual == 1 and name_key(sample[first][min(names)]) not in TEXT_NAMES):
        return top[0], False  # with no header to go by, no row can be told for a title
    return first, True


def from_rows(
    rows: Callable[[], Iterator[Row]],
    count: int,
    wanted: Sequence[str],
    pack: Callable[[Row], Any] = list,
) -> Table:
    """`wanted` are column names that the user gave, and `pack` makes a column of cells."""
    sample = [[spell(cell) or "" for cell in row] for row in islice(rows(), SAMPLE_ROWS)]
    if not any(map(filled, sample)):
        raise AffrontError("it is empty")
    first, has_header = find_header(sample, [name_key(name) for name in wanted])
    width = max(max(filled(row), default=0) for row in sample[first:]) + 1
    names = [f"column{number}" for number in range(1, width + 1)]
    remarks = [] if has_header else ["found no header"]
    if has_header:
        names = sample[first][:width] + [""] * (width - len(sample[first]))
    if titles := sum(bool(filled(row)) for row in sample[:first]):
        remarks.append(f"left out {titles} row(s) above the header")
    start = first + has_header
    longest = max(sum(map(len, row)) for row in sample)
    size = max(100, min(BATCH_ROWS, BATCH_CHARACTERS // longest))

    def batches() -> Iterator[Batch]:
        body = squared(islice(rows(), start, None), width, start)
        while batch := list(islice(body, size)):
            yield [pack(cells) for cells in zip(*batch, strict=True)]

    return Table(names, batches, count - start, remarks)


def squared(rows: Iterable[Row], width: int, above: int) -> Iterator[Row]:
    """Rows of that width. An empty one is dropped, unless it is the empty post of a lone column."""
    blanks = 0
    for number, row in enumerate(rows, above + 1):
        # The usual row, told from the others without a look at each cell.
        if len(row) == width and not blanks and isinstance(row[0], str) and row[0].strip():
            yield row
        elif not (cells := filled(row)):
            blanks += width == 1
        elif cells[-1] >= width:
            raise AffrontError(
                f"row {number} has {cells[-1] + 1} cells, and the table has {width} columns"
            )
        else:
            yield from [[""]] * blanks
            yield [*row[:width], *[""] * (width - len(row))]
            blanks = 0
