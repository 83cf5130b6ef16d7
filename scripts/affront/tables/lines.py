"""Plain lines, each a post."""

from collections.abc import Iterator
from typing import TextIO

from affront.tables.cells import pack
from affront.tables.dialect import Opener
from affront.tables.grid import wanted_names
from affront.tables.table import Batch, Hints, Table, name_key


def lines_in(file: TextIO) -> Iterator[Batch]:
    while lines := file.readlines(1 << 18):
        yield [pack([line.rstrip("\r\n") for line in lines])]


def has_header(first_line: str, hints: Hints) -> bool:
    """Only the user can say so: a post may well be the one word "comment"."""
    if hints.header is not None:
        return hints.header
    return name_key(first_line) in wanted_names(hints)


def read_lines(text: Opener, hints: Hints) -> Table:
    with text() as file:
        first = file.readline()
        count = bool(first) + sum(1 for _ in file)
    header = has_header(first, hints)

    def batches() -> Iterator[Batch]:
        with text() as file:
            if header:
                file.readline()
            yield from lines_in(file)

    return Table([first.strip() if header else "text"], batches, max(count - header, 0))
