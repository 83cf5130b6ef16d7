"""Delimited text. A first pass checks every row, so that a fault stops a run before it scores."""

import csv
import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import dropwhile, islice, zip_longest

from affront.errors import AffrontError
from affront.tables.cells import pack
from affront.tables.columns import is_usual_name, post_columns, word_count
from affront.tables.dialect import ONE_COLUMN, Dialect, Opener
from affront.tables.grid import Layout, Row, Sample, filled, find_layout, from_rows
from affront.tables.table import Hints, Table

ESCAPED_QUOTE = re.compile(r'""|\\"')


class Malformed(AffrontError):
    """The file does not fit the dialect."""

    def __str__(self) -> str:
        return (
            f"{self.args[0]}. A cell with a separator, a line break or an opening quote must be in "
            "quotes, with its own quotes doubled; --format lines scores each line whole"
        )


def read_delimited(text: Opener, dialect: Dialect, hints: Hints) -> Table:
    """A file is read as quoted unless that fails, or merges lines that are each a whole row."""
    unquoted, has_tabs = replace(dialect, quote=None), dialect.separator == "\t"
    try:
        table, merges_lines = read_as(dialect, text, hints)
        if not (merges_lines and has_tabs and has_whole_lines(unquoted, text)):
            return table
    except Malformed:
        if not ((has_tabs or has_whole_lines(unquoted, text)) and has_bare_quotes(unquoted, text)):
            raise
    return read_as(unquoted, text, hints)[0]


def has_whole_lines(dialect: Dialect, text: Opener) -> bool:
    """Whether each line below any title is a full row, so that no cell need span two."""
    width = max(map(len, dialect.sample(text).values()))
    rows = (row for row in dialect.rows(text) if "".join(row).strip())
    body = dropwhile(lambda row: len(row) < width and '"' not in "".join(row), rows)
    return all(len(row) == width for row in body)


def has_bare_quotes(dialect: Dialect, text: Opener) -> bool:
    """Whether most of the cells that start with a quote were not put in quotes by a program."""
    cells = (cell for row in dialect.rows(text) for cell in row if cell.startswith('"'))
    by_program = Counter(
        cell.endswith('"') and bool(ESCAPED_QUOTE.search(cell[1:-1]) or is_usual_name(cell[1:-1]))
        for cell in cells
    )
    return by_program[False] > by_program[True]


def read_as(dialect: Dialect, text: Opener, hints: Hints) -> tuple[Table, bool]:
    """The table, and whether any of its rows takes several lines."""
    try:
        sample = dialect.sample(text)
        layout = find_layout(sample, hints)
        height, width, lines = survey(dialect, text, sample, layout)
    except csv.Error:
        raise Malformed(
            f"the row that starts on line {first_line(dialect, text)} "
            "has a quote that is not closed or not doubled"
        ) from None
    rows = partial(dialect.rows, text)
    return from_rows(rows, sample, layout, (height, width), pack), lines > height


def survey(dialect: Dialect, text: Opener, sample: Sample, layout: Layout) -> tuple[int, int, int]:
    """The file's number of rows, of columns in use, and of lines."""
    body = [row for at, row in sample.items() if at >= layout.start]
    model = layout.header or sorted(body, key=len)[(len(body) - 1) // 2]
    width = filled(model)[-1] + 1
    columns = list(zip_longest(*body))[:width]
    posts = post_columns([*(layout.header or []), *[""] * width][: len(columns)], columns)
    posts_come_first = posts[:1] == [0] or dialect.separator == ONE_COLUMN.separator
    cut, beside = find_seam(dialect, body, posts, len(model)) or (0, 0)
    with text() as file:
        reader, height = dialect.reader(file), layout.start
        previous: Row = []
        for height, row in enumerate(islice(reader, layout.start, None), layout.start + 1):
            if len(row) != width and (cells := filled(row)):
                width = max(width, cells[-1] + 1)
                if is_overfull(row, len(model)) or (
                    not posts_come_first and is_remainder(row, previous, posts, len(model))
                ):
                    fault = f"has {len(row)} cells where the table has {len(model)}"
                    raise Malformed(f"line {first_line(dialect, text, height)} {fault}")
            if 0 < cut < len(row) and row[cut][:1] == " " and word_count(row[beside]) > 1:
                fault = f"has what looks like a part of its post in column {beside + 1}"
                raise Malformed(f"line {first_line(dialect, text, height)} {fault}")
            previous = row
        return height, width, reader.line_num


def find_seam(
    dialect: Dialect, body: list[list[str]], posts: list[int], width: int
) -> tuple[int, int] | None:
    """Where an unquoted comma may cut a post and yet leave the right number of cells.

    The cell that would start with a space, and the one beside the posts that would have a phrase
    in place of its usual word or number. A file that quotes its commas has no such place.
    """
    is_quoted = any(dialect.separator in cell for row in body for cell in row)
    if is_quoted or len(posts) != 1 or dialect not in (Dialect(","), Dialect(";")):
        return None
    [at] = posts
    cut, beside = (at + 1, at + 1) if at + 1 < width else (at, at - 1)
    others = [row[beside] for row in body if len(row) > cut and row[cut][:1] != " "]
    return (cut, beside) if any(others) and max(map(word_count, others)) < 2 else None


def is_overfull(row: Row, width: int) -> bool:
    """Spare separators do no harm, unless a cell starts as the rest of a sentence does."""
    return len(row) > width and (
        bool(filled(row[width:])) or any(cell[:1] == " " for cell in row[1:width])
    )


def is_remainder(row: Row, previous: Row, posts: list[int], width: int) -> bool:
    """Whether a short row looks like the rest of a post with an unquoted line break."""
    if len(row) >= width or row[0].strip().isdecimal():
        return False
    has_post = any(at < len(row) and row[at][:1] != " " and word_count(row[at]) > 1 for at in posts)
    completes = len(previous) + len(row) - 1 == width and not has_post
    return completes or len(row) == 1 or len(row[0].split()) > 2


def first_line(dialect: Dialect, text: Opener, number: int | None = None) -> int:
    """The line on which that row starts, or the row that cannot be read."""
    line = 1
    with text() as file, suppress(csv.Error):
        reader = dialect.reader(file)
        for _ in islice(reader, number and number - 1):
            line = reader.line_num + 1
    return line
