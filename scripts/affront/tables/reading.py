"""Opening a user's file in any of its formats."""

import io
import json
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pyarrow as pa

from affront.errors import AffrontError, unknown
from affront.tables.delimited import Opener, read_delimited, read_lines
from affront.tables.grid import from_rows
from affront.tables.table import BATCH_ROWS, TEXT_NAMES, Batch, Table, name_key

FORMATS = ("csv", "tsv", "xlsx", "jsonl", "parquet", "lines")
SAME_FORMAT = {"ndjson": "jsonl", "json": "jsonl", "xlsm": "xlsx"}
STANDARD_INPUT = Path("-")


@dataclass
class Hints:
    """What the user has said about the file."""

    columns: Sequence[str] = ()
    format: str | None = None
    sheet: str | None = None
    encoding: str | None = None


@contextmanager
def open_table(path: Path, hints: Hints) -> Iterator[Table]:
    name = "standard input" if path == STANDARD_INPUT else path
    with TemporaryDirectory() as scratch:
        readable = path
        if path == STANDARD_INPUT or path.is_fifo():  # it is read more than once
            readable = Path(scratch, "input")
            with readable.open("wb") as copy:
                shutil.copyfileobj(
                    sys.stdin.buffer if path == STANDARD_INPUT else path.open("rb"), copy
                )
        try:
            table = read(readable, hints)
        except (AffrontError, pa.ArrowException) as error:
            raise AffrontError(f"cannot read {name}: {error}") from error
        except (UnicodeError, LookupError) as error:
            raise AffrontError(
                f"cannot read {name}: {error}. Give its encoding with --encoding"
            ) from error
        except OSError as error:
            raise AffrontError(f"cannot read {name}: {error.strerror or error}") from error
        yield table


def read(path: Path, hints: Hints) -> Table:
    suffix = path.suffix.lower().removeprefix(".")
    if hints.format and hints.format not in FORMATS:
        raise unknown("format", hints.format, FORMATS)
    kind = hints.format or SAME_FORMAT.get(suffix, suffix)
    with path.open("rb") as binary:
        start = binary.read(4)
    if kind == "parquet" or start == b"PAR1":
        return read_parquet(path)
    if kind in ("xls", "xlsb", "ods", "numbers", "gz", "zip"):
        raise AffrontError(f"affront does not read .{kind} files; save it as .xlsx or .csv")
    if kind == "xlsx" or start == b"PK\x03\x04":
        return read_workbook(path, hints)

    encoding = hints.encoding or find_encoding(path)

    def text() -> io.TextIOWrapper:
        file = path.open(encoding=encoding, newline="")
        if file.read(1) != "\ufeff":
            file.seek(0)
        return file

    with text() as file:
        opening = file.read(100).lstrip()
    if "\0\0" in opening or opening.count("\0") > 10:
        raise UnicodeError("it is not text, or is UTF-16 with no byte-order mark")
    if kind == "jsonl" or (kind not in FORMATS and opening.startswith('{"')):
        table = read_json_lines(text)
    elif kind == "lines":
        table = read_lines(text)
    else:
        table = read_delimited(text, hints.columns, is_table=kind in FORMATS)
    if not hints.encoding and not encoding.startswith(("utf", "ascii")):
        table.remarks.append(f"read it as {encoding} (see --encoding)")
    return table


def find_encoding(path: Path) -> str:
    with path.open("rb") as file:
        telling = (
            lines
            for lines in iter(lambda: file.read(1 << 16) + file.readline(), b"")
            if not lines.isascii()
        )
        sample = next(telling, b"")
    if not sample:
        return "utf-8"
    from bs4 import UnicodeDammit

    sample = sample[:4] if b"\0" in sample[:4] else sample  # wide characters: the mark says it all
    return (
        UnicodeDammit(sample, user_encodings=["utf-8", "windows-1252"]).original_encoding or "utf-8"
    )


def read_parquet(path: Path) -> Table:
    from pyarrow.parquet import ParquetFile

    def batches() -> Iterator[Batch]:
        with ParquetFile(path, pre_buffer=False, buffer_size=1 << 20) as file:
            yield from (batch.columns for batch in file.iter_batches(BATCH_ROWS))

    with ParquetFile(path) as file:
        return Table(file.schema_arrow.names, batches, file.metadata.num_rows)


def read_json_lines(text: Opener) -> Table:
    def records() -> Iterator[dict[str, Any]]:
        with text() as file:
            for number, line in enumerate(file, 1):
                try:
                    record = json.loads(line) if line.strip() else {}
                except (ValueError, RecursionError):
                    record = None
                if not isinstance(record, dict):
                    raise AffrontError(
                        f"line {number} is not a JSON object; JSON Lines has one on each line"
                    )
                if line.strip():
                    yield record

    keys: dict[str, Any] = {}
    count = 0
    for record in records():
        keys |= record
        count += 1
    if not keys:
        raise AffrontError("it is empty")

    def batches() -> Iterator[Batch]:
        stream = records()
        while batch := list(islice(stream, BATCH_ROWS)):
            yield [[record.get(key) for record in batch] for key in keys]

    return Table(list(keys), batches, count)


def read_workbook(path: Path, hints: Hints) -> Table:
    from affront.tables.workbook import read_sheets

    sheets = {name: rows for name, rows in read_sheets(path).items() if rows}
    if hints.sheet:
        chosen = [name for name in sheets if name_key(name) == name_key(hints.sheet)]
        if not chosen:
            raise unknown("sheet", hints.sheet, sheets)
        sheets = {chosen[0]: sheets[chosen[0]]}
    if not sheets:
        raise AffrontError("it is empty")
    tables = {
        name: from_rows(rows.__iter__, len(rows), hints.columns) for name, rows in sheets.items()
    }
    if len(tables) == 1:
        return next(iter(tables.values()))
    sought = set(map(name_key, hints.columns)) or TEXT_NAMES
    with_posts = [
        name for name, table in tables.items() if sought & set(map(name_key, table.names))
    ]
    if len(with_posts) != 1:
        raise AffrontError(f"say which sheet has the posts, with --sheet: {', '.join(tables)}")
    tables[with_posts[0]].remarks.append(f"read only the sheet '{with_posts[0]}'")
    return tables[with_posts[0]]
