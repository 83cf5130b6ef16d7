"""Delimited text. A first pass checks every row, so that a fault stops a run before it scores."""

import csv
import re
from dataclasses import replace
from functools import partial
from itertools import islice

import pyarrow as pa

from affront.errors import AffrontError
from affront.tables.columns import post_columns
from affront.tables.dialect import ONE_COLUMN, Dialect, Opener
from affront.tables.grid import Layout, Row, Sample, filled, find_layout, from_rows
from affront.tables.table import Hints, Table

ESCAPED_QUOTE = re.compile(r'""|\\"')
pack = partial(pa.array, type=pa.large_string())


class Malformed(AffrontError):
    """The file does not fit the dialect."""


def read_delimited(text: Opener, dialect: Dialect, hints: Hints) -> Table:
    """A file is read as quoted unless that fails, or merges lines that are each a whole row."""
    unquoted = replace(dialect, quoted=False)
    try:
        table, merges_lines = read_as(dialect, text, hints)
    except Malformed as fault:
        if not has_no_quoting(unquoted, text):
            raise AffrontError(
                f"{fault}. A cell with a separator, a line break or an opening quote must be in "
                "quotes, with its own quotes doubled; --format lines scores each line whole"
            ) from fault
    else:
        if not (merges_lines and dialect.separator == "\t" and has_no_quoting(unquoted, text)):
            return table
    return read_as(unquoted, text, hints)[0]


def has_no_quoting(dialect: Dialect, text: Opener) -> bool:
    """Whether each line below any title is a whole row, and no cell was plainly put in quotes."""
    width = max(map(len, dialect.sample(text).values()))
    rows = (row for row in dialect.rows(text) if "".join(row).strip())
    started = has_quotes = False
    for row in rows:
        started = started or len(row) == width
        if started and len(row) != width:
            return False
        for cell in row:
            if cell.startswith('"'):
                has_quotes = True
                if cell.endswith('"') and ESCAPED_QUOTE.search(cell[1:-1]):
                    return False
    return has_quotes


def read_as(dialect: Dialect, text: Opener, hints: Hints) -> tuple[Table, bool]:
    """The table, and whether any of its rows takes several lines."""
    try:
        sample = dialect.sample(text)
    except csv.Error:
        raise bad_quote(dialect, text) from None
    layout = find_layout(sample, hints)
    height, width, lines = survey(dialect, text, sample, layout)
    rows = partial(dialect.rows, text)
    return from_rows(rows, sample, layout, (height, width), pack), lines > height


def survey(dialect: Dialect, text: Opener, sample: Sample, layout: Layout) -> tuple[int, int, int]:
    """The file's number of rows, of columns in use, and of lines."""
    body = [row for at, row in sample.items() if at >= layout.start]
    model = layout.header or sorted(body, key=len)[(len(body) - 1) // 2]
    width = filled(model)[-1] + 1
    first_column = [row[0] for row in body if len(row) >= len(model)]
    posts_come_first = dialect.separator == ONE_COLUMN.separator or bool(
        post_columns((layout.header or [""])[:1], [first_column])
    )
    with text() as file:
        reader, height = dialect.reader(file), layout.start
        previous: Row = []
        try:
            for height, row in enumerate(islice(reader, layout.start, None), layout.start + 1):
                if len(row) != width and (cells := filled(row)):
                    width = max(width, cells[-1] + 1)
                    if is_overfull(row, len(model)) or (
                        not posts_come_first and is_remainder(row, previous, len(model))
                    ):
                        raise Malformed(
                            f"line {first_line(dialect, text, height)} has {len(row)} cells "
                            f"where the table has {len(model)}"
                        )
                previous = row
        except csv.Error:
            raise bad_quote(dialect, text) from None
        return height, width, reader.line_num


def is_overfull(row: Row, width: int) -> bool:
    """Spare separators do no harm, unless a cell starts as the rest of a sentence does."""
    return len(row) > width and (
        bool(filled(row[width:])) or any(cell[:1] == " " for cell in row[1:width])
    )


def is_remainder(row: Row, previous: Row, width: int) -> bool:
    """Whether a short row looks like the rest of a post with an unquoted line break."""
    return (
        len(row) < width
        and (len(row) == 1 or len(previous) + len(row) - 1 == width or len(row[0].split()) > 2)
        and not row[0].strip().isdecimal()
    )


def first_line(dialect: Dialect, text: Opener, number: int | None = None) -> int:
    """The line on which that row starts, or the row that cannot be read."""
    with text() as file:
        reader, line = dialect.reader(file), 1
        try:
            for _ in islice(reader, number and number - 1):
                line = reader.line_num + 1
        except csv.Error:
            pass
        return line


def bad_quote(dialect: Dialect, text: Opener) -> Malformed:
    line = first_line(dialect, text)
    return Malformed(
        f"the row that starts on line {line} has a quote that is not closed or not doubled"
    )
