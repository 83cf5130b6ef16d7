"""Text files: which separator and quoting they have, or whether they are plain lines."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import dropwhile, islice
from typing import Any, TextIO

import pyarrow as pa

from affront.errors import AffrontError
from affront.tables.grid import LONGEST_TITLE, SAMPLE_ROWS, Row, filled, from_rows
from affront.tables.table import TEXT_NAMES, Table, name_key

SEPARATORS = "\t,;|"
SAMPLE_CHARACTERS = 500_000  # each dialect is tried, which would be slow on 500 long posts
csv.field_size_limit(2**31 - 1)

Opener = Callable[[], TextIO]
pack = partial(pa.array, type=pa.large_string())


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

    def sample(self, text: Opener) -> list[Row]:
        """The first rows that are not empty, as far as they can be read."""
        rows: list[Row] = []
        characters = 0
        with suppress(csv.Error):
            for row in islice(self.rows(text), SAMPLE_ROWS):
                if content := "".join(row).strip():
                    rows.append(row)
                    characters += len(content)
                if characters > SAMPLE_CHARACTERS and len(rows) > 2 * LONGEST_TITLE:
                    break
        return rows


def usual_width(sample: list[Row]) -> tuple[int, float]:
    """The commonest number of cells, and the share of rows that have it, from the first such on."""
    widths = [len(row) for row in sample]
    counts = Counter(widths)
    width = max(counts, key=lambda width: (counts[width], width), default=1)
    if width == 1 or (first := widths.index(width)) >= LONGEST_TITLE:
        return 1, 0.0
    return width, counts[width] / (len(widths) - first) * (1 - first / len(widths) / 2)


def names_in(rows: Sequence[Row], wanted: Sequence[str]) -> bool:
    return not {name_key(cell) for row in rows for cell in row}.isdisjoint(
        {*TEXT_NAMES, *map(name_key, wanted)}
    )


def find_dialect(text: Opener, wanted: Sequence[str], is_table: bool) -> Dialect | None:
    """None means a single column. Unless the file `is_table`, only clear signs make it one."""
    with text() as file:
        top = [line.strip() for line in islice(file, LONGEST_TITLE) if line.strip()]
    if (
        top
        and names_in([[top[0].strip('"')]], wanted)
        and not any(names_in([re.split('[\t,;|"]', line)], wanted) for line in top[1:])
    ):
        return None
    ranked = []
    for separator in SEPARATORS:
        for quoted in (True, False):
            sample = Dialect(separator, quoted).sample(text)
            width, agreement = usual_width(sample)
            header = [
                row for row in sample[:LONGEST_TITLE] if len(row) > 1 and names_in([row], wanted)
            ][:1]
            is_clear = header or (separator == "\t" and agreement > 0.9)
            if header or (width > 1 and (is_clear or (is_table and agreement > 0.5))):
                padded = bool(header) and all(cell[:1] == " " for cell in header[0][1:])
                ranked.append(((bool(header), agreement), Dialect(separator, True, padded)))
    return max(ranked, key=lambda entry: entry[0])[1] if ranked else None


def survey(dialect: Dialect, text: Opener) -> tuple[int, str | None]:
    """The file's number of rows in this dialect, and the first thing that speaks against it."""
    sample = dialect.sample(text)
    headers = (row for row in sample if len(row) > 1 and names_in([row], []))
    width = len(next(headers, ())) or usual_width(sample)[0]
    with text() as file:
        reader, rows, line = dialect.reader(file), 0, 1
        try:
            for rows, row in enumerate(reader, 1):
                if len(row) > width and filled(row[width:]):
                    return rows, f"line {line} has {len(row)} cells where the table has {width}"
                line = reader.line_num + 1
        except csv.Error:
            return (
                rows,
                f"the row that starts on line {line} has a quote that is not closed or not doubled",
            )
    return rows, None


def has_whole_lines(text: Opener, separator: str) -> bool:
    """Whether each line alone is a full row, so that no quoted cell can really span two."""
    width, _ = usual_width(Dialect(separator, quoted=False).sample(text))
    with text() as file:
        counts = (line.count(separator) + 1 for line in file if line.strip(f"{separator} \r\n"))
        return all(count == width for count in dropwhile(lambda count: count < width, counts))


def read_delimited(text: Opener, wanted: Sequence[str], is_table: bool) -> Table:
    dialect = find_dialect(text, wanted, is_table)
    if dialect is None:
        return read_column(text, wanted) if is_table else read_lines(text)
    count, fault = survey(dialect, text)
    # Many files, tab-separated ones above all, have no quoting: their quotes are just text.
    if fault or (
        dialect.separator == "\t" and count < line_count(text) and has_whole_lines(text, "\t")
    ):
        dialect, count = replace(dialect, quoted=False), line_count(text)
        if fault and not has_whole_lines(text, dialect.separator):
            raise AffrontError(
                f"{fault}. A cell that holds the separator {dialect.separator!r} or starts with a "
                "quote must be in quotes, with its own quotes doubled"
            )
    return from_rows(partial(dialect.rows, text), count, wanted, pack)


def read_column(text: Opener, wanted: Sequence[str]) -> Table:
    """A table of one column: a spreadsheet quotes its cells, and a person does not."""
    quoted = Dialect("\x1f")
    count, fault = survey(quoted, text)
    dialect = Dialect("\x1f", quoted=False) if fault else quoted
    return from_rows(partial(dialect.rows, text), count, wanted, pack)


def read_lines(text: Opener) -> Table:
    def batches() -> Iterator[list[pa.Array]]:
        with text() as file:
            while lines := file.readlines(1 << 18):
                yield [pack([line.rstrip("\r\n") for line in lines])]

    return Table(["text"], batches, line_count(text))


def line_count(text: Opener) -> int:
    with text() as file:
        return sum(1 for _ in file)
