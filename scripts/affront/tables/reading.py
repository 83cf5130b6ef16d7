"""Opening a user's file in any of its formats."""

import os
import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO, TextIO

import pyarrow as pa

from affront.errors import AffrontError, unknown
from affront.files import scratch_beside
from affront.tables.delimited import read_delimited
from affront.tables.dialect import ONE_COLUMN, Opener, find_dialect
from affront.tables.formats import READABLE, format_of
from affront.tables.json_values import OPENING
from affront.tables.lines import has_header, read_lines
from affront.tables.parquet import read_parquet
from affront.tables.pipes import BURST_BYTES, arriving_lines, arriving_records, bursts, decoded
from affront.tables.records import read_json
from affront.tables.source import DAMAGE, as_text_file, decompressor, find_encoding
from affront.tables.table import Batch, Hints, Table

__all__ = ["Hints", "check_replaceable", "open_table"]

STANDARD_INPUT = Path("-")
# Read line by line, these would give scores of their markup.
UNREAD = re.compile(
    "xls|xlsb|ods|numbers|docx?|odt|rtf|pdf|zip|7z|rar|tar|tgz|xml|x?html?|rss|atom|ya?ml|toml|sql"
    "|sqlite3?|db|mbox|eml|srt|vtt|arrow|feather|avro|orc|pkl|pickle|rds|dta|sav"
)
TAGS_IN_POSTS = rb"(?:[abipu]|br|em|[ou]l|h\d|div|span|strong|blockquote|user|html)\b"
UNREAD_OPENINGS = {
    "XML": rb"<\?xml|<(?!" + TAGS_IN_POSTS + rb")\w[^<>]*>(\s*\n\s*)?<\w",
    "HTML": rb"(?i)<!doctype|<html",
    "PDF": rb"%PDF-",
    "RTF": rb"\{\\rtf",
    "SQLite": rb"SQLite format 3\0",
    "old or password-protected Office": rb"\xd0\xcf\x11\xe0",
}


@contextmanager
def open_table(path: Path, hints: Hints) -> Iterator[Table]:
    if hints.format and hints.format not in READABLE:
        raise unknown("format", hints.format, READABLE)
    name = "standard input" if path == STANDARD_INPUT else str(path)
    kind = hints.format or format_of(path)
    with ExitStack() as stack:
        with explained(name):
            if path == STANDARD_INPUT:
                table = read_pipe(sys.stdin.fileno(), kind, hints, stack)
            elif path.is_fifo() or path.is_char_device():
                table = read_pipe(stack.enter_context(path.open("rb")).fileno(), kind, hints, stack)
            else:
                table = read_file(path, kind, hints)
        unexplained = table.batches

        def batches() -> Iterator[Batch]:
            with explained(name):
                yield from unexplained()

        table.batches = batches
        yield table


def check_replaceable(path: Path, out: Path, format: str, lost: list[str]) -> None:
    """Refuse output that would replace the input, by any name or link, with less than it holds."""
    status = os.fstat(sys.stdin.fileno()) if path == STANDARD_INPUT else path.stat()
    if not (out.exists() and os.path.samestat(status, out.stat())):
        return
    if {format_of(name) for name in (path, out.resolve()) if name != STANDARD_INPUT} != {format}:
        lost = list(dict.fromkeys([*lost, "its format"]))
    if lost:
        raise AffrontError(
            f"{out} is the input, and would lose {' and '.join(lost)}; name another file"
        )


@contextmanager
def explained(name: str) -> Iterator[None]:
    try:
        yield
    except UnicodeError as error:
        raise AffrontError(
            f"cannot read {name}: {error}. Give its encoding with --encoding; "
            "utf-8:replace reads UTF-8 that has a few broken characters"
        ) from error
    except RecursionError as error:
        raise AffrontError(f"cannot read {name}: it is nested too deeply") from error
    except OSError as error:
        raise AffrontError(f"cannot read {name}: {error.strerror or error}") from error
    except (AffrontError, pa.ArrowException, *DAMAGE) as error:
        raise AffrontError(f"cannot read {name}: {error}") from error


def read_pipe(descriptor: int, kind: str, hints: Hints, stack: ExitStack) -> Table:
    """What cannot be answered as it comes is saved, to be read more than once."""
    arriving, opening = bursts(descriptor), b""
    for burst in filter(None, arriving):
        opening += burst
        with suppress(AffrontError, UnicodeError):  # the whole input will say what is wrong
            if table := read_arriving(opening, arriving, kind, hints):
                return table
        if len(opening) >= BURST_BYTES or opening.count(b"\n") > 100:
            break
    copy = stack.enter_context(scratch_beside(Path(tempfile.gettempdir(), "affront"))) / "input"
    with copy.open("wb") as file:
        file.writelines(chain([opening], arriving))
    return read_file(copy, kind, hints)


def read_arriving(opening: bytes, rest: Iterator[bytes], kind: str, hints: Hints) -> Table | None:
    """None unless the start of a stream leaves no doubt that each line is a post or a record."""
    is_binary = b"\0" in opening or decompressor(opening) or binary_format(opening, kind, hints)
    if is_binary or not opening.strip(b"[{ \r\n"):
        return None
    text = partial(decoded, opening, hints)
    reader = text_reader(text, kind, hints)
    if reader is read_json and hints.prints_records:
        return arriving_records(opening, rest, hints)
    if reader is not read_lines or has_header(text().readline(), hints):
        return None
    if kind == "lines" or not (hints.columns or find_dialect(text, hints, True) != ONE_COLUMN):
        return arriving_lines(chain([opening], rest), hints)
    return None


def read_file(path: Path, kind: str, hints: Hints) -> Table:
    with path.open("rb") as stored:
        decompress = decompressor(stored.read(10))

    def binary() -> IO[bytes]:
        return decompress(path) if decompress else path.open("rb")

    with binary() as file:
        found = binary_format(file.read(1000), kind, hints)
    if found == "parquet":
        table = read_parquet(binary, hints)
    elif found == "xlsx":
        from affront.tables.sheets import read_workbook

        with binary() as file:
            table = read_workbook(file, hints)
    else:
        with binary() as file:
            encoding = hints.encoding or find_encoding(file)

        def text() -> TextIO:
            return as_text_file(binary(), encoding)

        reader = text_reader(text, kind, hints)
        table = reader(text, hints=hints)
        if reader is read_json and kind not in ("json", "jsonl"):
            table.left_out.append("its format")
        if encoding == "cp1252" and not hints.encoding:
            table.remarks.append("read it as Windows-1252 (see --encoding)")
    if decompress:
        table.left_out.append("its compression")
    return table


def binary_format(start: bytes, kind: str, hints: Hints) -> str | None:
    """None for text. Formats that affront does not read are refused by name."""
    unread = [f".{kind}"] if UNREAD.fullmatch(kind) else []
    if not hints.format:
        start = start.lstrip(b"\xef\xbb\xbf \r\n")
        unread += [name for name, magic in UNREAD_OPENINGS.items() if re.match(magic, start)]
    if unread:
        raise AffrontError(
            f"affront does not read {unread[0]} files; save it as .xlsx, .csv or .json "
            "(if it has one post on each line, say --format lines)"
        )
    if not start and kind in ("parquet", "xlsx"):
        raise AffrontError("it is empty")
    if kind == "parquet" or start.startswith(b"PAR1\x15"):
        return "parquet"
    return "xlsx" if kind == "xlsx" or start.startswith(b"PK\x03\x04") else None


def text_reader(text: Opener, kind: str, hints: Hints) -> Callable[..., Table]:
    with text() as file:
        opening = file.read(1000)
    if opening.count("\0") > 1 + len(opening) // 50:
        raise UnicodeError("it is not text, or is UTF-16 with no byte-order mark")
    if kind == "lines":
        return read_lines
    if kind in ("json", "jsonl") or (not hints.format and OPENING.match(opening)):
        return read_json
    dialect = find_dialect(text, hints, is_table=kind in READABLE)
    if dialect == ONE_COLUMN and kind not in READABLE:
        return read_lines
    return partial(read_delimited, dialect=dialect)
