"""Which separator and quoting a text file has, if it is a table at all."""

import csv
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from statistics import multimode
from typing import Any, TextIO

from affront.errors import AffrontError
from affront.tables import grid
from affront.tables.grid import LONGEST_TITLE, Row, Sample, is_named
from affront.tables.table import MOST_COLUMNS, Hints

SEPARATORS = "\t,;|"
CUT_ENTITY = re.compile(r"&(#\w+|amp|lt|gt|quot)$")  # its semicolon is no separator
csv.field_size_limit(2**31 - 1)

Opener = Callable[[], TextIO]


@dataclass(frozen=True)
class Dialect:
    separator: str
    quote: str | None = '"'
    padded: bool = False  # a space follows each separator

    def reader(self, file: TextIO) -> Any:
        return csv.reader(
            file,
            delimiter=self.separator,
            quotechar=self.quote,
            quoting=csv.QUOTE_MINIMAL if self.quote else csv.QUOTE_NONE,
            skipinitialspace=self.padded,
            strict=True,
        )

    def rows(self, text: Opener) -> Iterator[Row]:
        with text() as file:
            yield from self.reader(file)

    def sample(self, text: Opener) -> Sample:
        return grid.sample_of(self.rows(text))


ONE_COLUMN = Dialect("\ud800")  # no decoded text has a lone surrogate


def find_dialect(text: Opener, hints: Hints, is_table: bool) -> Dialect:
    """Unless the file's name says that it `is_table`, only clear signs make it one."""
    lines = [row[0] for row in Dialect(ONE_COLUMN.separator, quote=None).sample(text).values()]
    top = "\n".join(lines[:LONGEST_TITLE])
    # Any other sign can be the separator, if it stands between the names of a header.
    others = sorted(set(re.findall(r"[^\w\"'.,;|\t\0-]", top.partition("\n")[0][:200])))
    ranked = [
        (rank, dialect)
        for separator in [*SEPARATORS, *(others if is_table else [])]
        if separator in top
        for dialect, sample in readings(separator, text)
        if sample and (rank := plausibility(dialect, sample, hints, is_table))
    ]
    return max(ranked, key=lambda entry: entry[0])[1] if ranked else ONE_COLUMN


def readings(separator: str, text: Opener) -> Iterator[tuple[Dialect, Sample]]:
    plain = Dialect(separator, quote=None).sample(text)
    spaced = [row[1][:1] == " " and row[-1][:1] in " " for row in plain.values() if any(row[1:])]
    padded = separator not in "\t " and 2 * sum(spaced) > len(spaced) and spaced[0]
    first = next(iter(plain.values()), [""])
    quote = "'" if len(first) > 1 and all(re.fullmatch(r"'\w+'", cell) for cell in first) else '"'
    dialect, quoted = Dialect(separator, quote, padded), None
    with suppress(csv.Error):
        quoted = dialect.sample(text)
        yield dialect, quoted
    # Many files, tab-separated ones above all, have no quoting: their quotes are just text.
    if quoted is None or (separator == "\t" and list(quoted) != list(plain)):
        yield dialect, plain


def plausibility(
    dialect: Dialect, sample: Sample, hints: Hints, is_table: bool
) -> tuple[float, ...] | None:
    """None unless the rows read as a table. If none does, each line is scored whole."""
    rows = list(sample.values())
    widths = list(map(len, rows))
    top = rows[:LONGEST_TITLE] if hints.header is not False else []
    headers = [at for at, row in enumerate(top) if len(row) > 1 and is_named(row, hints)]
    at = min(headers, default=widths.index(max(multimode(widths))))
    if 0 < at == len(rows) - 1 and widths[at] == widths[at - 1]:  # the last post is no header
        headers, at = [], widths.index(widths[at])
    row, below, named = rows[at], rows[at + 1 :], bool(headers)
    if len(row) == 1 or (dialect.separator == ";" and CUT_ENTITY.search(row[0][-12:])):
        return None
    is_unusual = dialect.separator not in SEPARATORS
    if len(row) > MOST_COLUMNS and is_table and not is_unusual:
        raise AffrontError(f"it has over {MOST_COLUMNS:,} columns; see --format lines")
    if is_unusual and not (at == 0 and named and below):
        return None

    sure = grid.is_sure_header(row, below)
    # A comma and a space is how sentences are written too.
    in_prose = dialect.padded or all(cell[:1] == " " for cell in row[1:])
    under_name = at > 0 and not sure and is_named(rows[0], hints)  # as in one column of posts
    agreement = widths[at:].count(len(row)) / len(widths[at:] if sure or named else widths)
    if is_unusual:
        fits = sure and agreement == 1 and not in_prose
    elif named and at == 0 and (sure or (is_table and not in_prose)):
        fits = True
    elif named:  # a post can have "comment" between commas too
        fits = 2 * sum(len(other) > 1 for other in below) > len(below)
        if fits and not (hints.header or grid.heads_numbers(row, below)):
            if in_prose and not is_table:
                return None
            if in_prose or under_name or not (at == 0 or sure or is_table):
                raise grid.undecided(row, list(sample)[at])
    elif is_table or hints.header:  # no header is in sight, so the rows must agree
        has_cells = not in_prose or (hints.header and at == 0) or grid.over_numbers(row, below)
        fits = agreement > 0.5 and bool(has_cells) and not under_name
    else:  # as likely a list of posts
        is_clear = dialect.separator == "\t" or (sure and at == 0 and not in_prose)
        fits = agreement > 0.9 and is_clear and bool(below) and not under_name
    # The wrong separator leaves quotes in the cells, and numbers joined to words.
    quotes, numbers = "".join(row).count('"'), sum(map(str.isdecimal, row))
    return (-quotes, named, sure, agreement, numbers, len(grid.filled(row))) if fits else None
