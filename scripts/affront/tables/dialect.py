"""Which separator and quoting a text file has, if it is a table at all."""

import csv
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from statistics import multimode
from typing import Any, TextIO

from affront.tables.columns import may_name_posts
from affront.tables.grid import (
    LONGEST_TITLE,
    Row,
    Sample,
    is_named,
    is_sure_header,
    over_codes,
    sample_of,
    undecided,
)
from affront.tables.table import Hints

SEPARATORS = "\t,;|"
csv.field_size_limit(2**31 - 1)

Opener = Callable[[], TextIO]


@dataclass(frozen=True)
class Dialect:
    separator: str
    quoted: bool = True
    padded: bool = False  # a space follows each separator

    def reader(self, file: TextIO) -> Any:
        return csv.reader(
            file,
            delimiter=self.separator,
            quoting=csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE,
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
    lines = [row[0] for row in Dialect(ONE_COLUMN.separator, quoted=False).sample(text).values()]
    top = "\n".join(lines[:LONGEST_TITLE])
    # Any other sign can be the separator, if it stands between the names of a header.
    others = sorted(set(re.findall(r"[^\w\"'.,;|\t-]", top.partition("\n")[0][:200])))
    ranked = []
    for separator in [*SEPARATORS, *(others if is_table else [])]:
        for dialect, sample in readings(separator, text) if separator in top else []:
            if rank := plausibility(dialect, sample, hints, is_table):
                ranked.append((rank, dialect))
    return max(ranked, key=lambda entry: entry[0])[1] if ranked else ONE_COLUMN


def readings(separator: str, text: Opener) -> Iterator[tuple[Dialect, Sample]]:
    plain = Dialect(separator, quoted=False).sample(text)
    split = [row[1:] for row in plain.values() if any(row[1:])]
    padded = separator not in "\t " and 2 * sum(
        row[0].startswith(" ") and row[-1][:1] in " " for row in split
    ) > len(split)
    dialect, quoted = Dialect(separator, padded=padded), None
    with suppress(csv.Error):
        quoted = dialect.sample(text)
        yield dialect, quoted
    # Many files, tab-separated ones above all, have no quoting: their quotes are just text.
    if quoted is None or (separator == "\t" and list(quoted) != list(plain)):
        yield dialect, plain


def plausibility(
    dialect: Dialect, sample: Sample, hints: Hints, is_table: bool
) -> tuple[bool, bool, float] | None:
    """None unless the rows read as a table. A comma and a space is how prose is written too."""
    rows = list(sample.values())
    top = rows[:LONGEST_TITLE] if hints.header is not False else []
    named = next((at for at, row in enumerate(top) if len(row) > 1 and is_named(row, hints)), None)
    widths = [len(row) for row in rows]
    width = max(multimode(widths), default=1) if named is None else widths[named]
    if width == 1:
        return None
    at = widths.index(width) if named is None else named
    row, below = rows[at], rows[at + 1 :]
    agreement = (widths[at:].count(width) - 1) / len(below) if below else float(at == 0)
    split = sum(len(other) > 1 for other in below) / len(below) if below else float(at == 0)
    sure = is_sure_header(row, below)
    in_prose = dialect.padded or all(cell[:1] == " " for cell in row[1:])

    if dialect.separator not in SEPARATORS:
        fits = at == 0 and named is not None and sure and agreement == 1 and not in_prose
    elif named is not None:
        comes_first = at == 0 and is_table
        has_title = is_table and not may_name_posts("".join(rows[0]))
        if comes_first and (sure or not in_prose):
            fits = True
        elif split <= 0.5:
            fits = False
        elif sure or hints.header or (not in_prose and (at == 0 or has_title)):
            fits = True
        elif agreement > 0.5 and not comes_first:
            raise undecided(row, list(sample)[at])
        else:
            fits = agreement > 0.5
    elif is_table or hints.header:
        share = widths.count(width) / len(widths)
        fits = (agreement if sure else share) > 0.5 and (
            not in_prose or bool(hints.header and at == 0) or bool(over_codes(row, below))
        )
    else:
        share = widths.count(width) / len(widths)
        fits = (
            bool(below) and share > 0.9 and (dialect.separator == "\t" or (sure and not in_prose))
        )
    return (named is not None, sure, agreement) if fits else None
