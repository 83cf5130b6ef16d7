"""Which separator and quoting a text file has, if it is a table at all."""

import csv
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from statistics import multimode
from typing import Any, TextIO

from affront.errors import AffrontError
from affront.tables.columns import may_name_posts
from affront.tables.grid import (
    LONGEST_TITLE,
    Row,
    Sample,
    filled,
    heads_numbers,
    is_named,
    is_sure_header,
    over_numbers,
    sample_of,
    undecided,
)
from affront.tables.table import MOST_COLUMNS, Hints

SEPARATORS = "\t,;|"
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
        return sample_of(self.rows(text))


ONE_COLUMN = Dialect("\ud800")  # no decoded text has a lone surrogate


def find_dialect(text: Opener, hints: Hints, is_table: bool) -> Dialect:
    """Unless the file's name says that it `is_table`, only clear signs make it one."""
    lines = [row[0] for row in Dialect(ONE_COLUMN.separator, quote=None).sample(text).values()]
    top = "\n".join(lines[:LONGEST_TITLE])
    # Any other sign can be the separator, if it stands between the names of a header.
    others = sorted(set(re.findall(r"[^\w\"'.,;|\t\0-]", top.partition("\n")[0][:200])))
    ranked = []
    for separator in [*SEPARATORS, *(others if is_table else [])]:
        for dialect, sample in readings(separator, text) if separator in top else []:
            if rank := plausibility(dialect, sample, hints, is_table):
                ranked.append((rank, dialect))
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


@dataclass
class Shape:
    """How a sample looks in one dialect, from its header or its first full row on."""

    at: int
    row: Row
    below: list[Row]
    named: bool
    in_prose: bool  # a comma and a space is how sentences are written too

    def share(self, fits: Callable[[int], bool]) -> float:
        """Of the rows below, those whose number of cells fits."""
        return sum(fits(len(row)) for row in self.below) / max(len(self.below), 1)

    @property
    def agreement(self) -> float:
        return self.share(lambda cells: cells == len(self.row))

    @property
    def sure(self) -> bool:
        return is_sure_header(self.row, self.below)


def shape_of(dialect: Dialect, rows: list[Row], hints: Hints) -> Shape:
    top = rows[:LONGEST_TITLE] if hints.header is not False else []
    named = next((at for at, row in enumerate(top) if len(row) > 1 and is_named(row, hints)), None)
    widths = [len(row) for row in rows]
    if named and named == len(rows) - 1 and widths[named] == widths[named - 1]:
        named = None  # the last post of a table that has no header
    at = widths.index(max(multimode(widths))) if named is None else named
    in_prose = dialect.padded or all(cell[:1] == " " for cell in rows[at][1:])
    return Shape(at, rows[at], rows[at + 1 :], named is not None, in_prose)


def plausibility(
    dialect: Dialect, sample: Sample, hints: Hints, is_table: bool
) -> tuple[float, ...] | None:
    """None unless the rows read as a table. If none does, each line is scored whole."""
    rows: list[Row] = list(sample.values())
    if not rows or len((shape := shape_of(dialect, rows, hints)).row) == 1:
        return None
    if len(shape.row) > MOST_COLUMNS and is_table and dialect.separator in SEPARATORS:
        raise AffrontError(
            f"it has over {MOST_COLUMNS:,} columns; --format lines reads it as posts"
        )
    if dialect.separator not in SEPARATORS:
        is_plain = shape.at == 0 and shape.named and not shape.in_prose
        fits: bool | None = is_plain and shape.sure and shape.agreement == 1
    elif shape.named:
        fits = fits_named(shape, rows[0], is_table, bool(hints.header))
    elif shape.at and is_named(rows[0], hints) and not shape.sure:
        fits = False  # one column, under its name
    else:
        fits = fits_unnamed(shape, dialect, is_table, bool(hints.header))
    if fits is None:
        raise undecided(shape.row, list(sample)[shape.at])
    if not fits:
        return None
    # The wrong separator leaves quotes in the cells, and numbers joined to words.
    quotes = "".join(shape.row).count('"')
    numbers = sum(map(str.isdecimal, shape.row))
    return -quotes, shape.named, shape.sure, shape.agreement, numbers, len(filled(shape.row))


def fits_named(shape: Shape, first: Row, is_table: bool, has_header: bool) -> bool | None:
    """A post can have "comment" between commas too. None if it could be either."""
    is_first = shape.at == 0
    if is_first and (shape.sure or not shape.in_prose) and (is_table or not shape.below):
        return is_table or shape.sure
    if shape.share(lambda cells: cells > 1) <= 0.5:
        return False
    if has_header or heads_numbers(shape.row, shape.below) or (is_first and shape.sure):
        return True
    if shape.in_prose:
        return None if is_table and shape.agreement > 0.5 else False
    has_title = is_table and not may_name_posts("".join(first))
    return is_first or shape.sure or has_title or None


def fits_unnamed(shape: Shape, dialect: Dialect, is_table: bool, has_header: bool) -> bool:
    rows = 1 + len(shape.below)
    share = (1 + shape.agreement * len(shape.below)) / (rows + (0 if shape.sure else shape.at))
    if is_table or has_header:
        is_split = has_header and shape.at == 0
        return share > 0.5 and (
            not shape.in_prose or is_split or bool(over_numbers(shape.row, shape.below))
        )
    is_clear = dialect.separator == "\t" or (shape.sure and not shape.in_prose and shape.at == 0)
    return is_clear and rows > 1 and share > 0.9
