"""Writing a table in the format that its file's extension names."""

import sys
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import IO

import pyarrow as pa
import pyarrow.compute as pc

from affront.errors import AffrontError, unknown
from affront.files import atomic
from affront.tables.cells import as_json, as_values
from affront.tables.formats import PRINTABLE, WRITABLE
from affront.tables.parquet import write_parquet
from affront.tables.table import LATE_KEYS, Batch, Column, as_text
from affront.tables.workbook import check_shape, write_workbook

FORMULA = r"^[\t\r\n ]*[=+\-@]"
NUMBER = r"^ *[+-]?(\d[\d.,]*|[.,]\d+)([eE][+-]?\d+)?$"


class Writer:
    """With no path it writes to standard output. `raw` leaves would-be formulas as they are."""

    def __init__(self, path: Path | None, raw: bool = False, format: str | None = None) -> None:
        self.path, self.raw = path, raw
        self.format = format or (path.suffix.lower().removeprefix(".") if path else "csv")
        self.escaped = 0
        if self.format not in WRITABLE:
            raise unknown("output format", self.format, WRITABLE)
        if not path and self.format not in PRINTABLE:
            raise AffrontError(f"{self.format} cannot be printed; name a file with --out")

    def check_size(self, rows: int) -> None:
        if self.format == "xlsx":
            check_shape(rows)

    def write(self, names: Sequence[str], batches: Iterable[Batch]) -> None:
        if self.path is None:
            self.write_stream(sys.stdout.buffer, names, batches)
            sys.stdout.flush()
            return
        with atomic(self.path) as draft:
            if self.format == "xlsx":
                write_workbook(draft, names, batches)
            else:
                with draft.open("wb") as file:
                    self.write_stream(file, names, batches)

    def write_stream(self, file: IO[bytes], names: Sequence[str], batches: Iterable[Batch]) -> None:
        if self.format == "parquet":
            write_parquet(file, distinct(names), batches)
        elif self.format in ("json", "jsonl"):
            write_json(file, distinct(names), batches, as_array=self.format == "json")
        else:
            self.write_delimited(file, names, batches)

    def write_delimited(
        self, file: IO[bytes], names: Sequence[str], batches: Iterable[Batch]
    ) -> None:
        separator = "\t" if self.format == "tsv" else ","
        for batch in chain([[[name] for name in names]], batches):
            cells = [self.cells(column, separator) for column in batch]
            lines = pc.binary_join_element_wise(*cells, text(separator))
            joined = pc.binary_join(
                pa.LargeListArray.from_arrays([0, len(lines)], lines), text("\n")
            )
            file.writelines([joined[0].as_buffer(), b"\n"] if len(lines) else [])
            file.flush()

    def cells(self, column: Column, separator: str) -> pa.Array:
        cells = as_text(column).fill_null("")
        # A semicolon or tab is quoted too: Excel splits at one in some countries.
        special = f'";\t\r\n{separator}'
        if not self.raw and has_any(cells, "=+-@"):
            risky = pc.match_substring_regex(cells, FORMULA)
            risky = pc.replace_with_mask(
                risky, risky, pc.invert(pc.match_substring_regex(cells.filter(risky), NUMBER))
            )
            self.escaped += risky.true_count
            marked = pc.binary_join_element_wise(text("'"), cells.filter(risky), text(""))
            cells = pc.replace_with_mask(cells, risky, marked)
        if not has_any(cells, special):
            return cells
        needs_quotes = pc.match_substring_regex(cells, f"[{special}]")
        doubled = pc.replace_substring(cells.filter(needs_quotes), '"', '""')
        quoted = pc.binary_join_element_wise(text(""), doubled, text(""), text('"'))
        return pc.replace_with_mask(cells, needs_quotes, quoted)


def has_any(cells: pa.Array, characters: str) -> bool:
    """One look at a whole column's bytes spares most columns a search of each cell."""
    data = cells.buffers()[2].to_pybytes()
    return any(byte in data for byte in characters.encode())


def text(value: str) -> pa.Scalar:
    return pa.scalar(value, pa.large_string())


def distinct(names: Sequence[str]) -> list[str]:
    """For formats that cannot repeat a name."""
    taken, found = set(names), {}
    for number, name in enumerate(names, 1):
        if name in found:
            while name in taken:
                name += f"_{number}"
            taken.add(name)
        found[name] = number
    return list(found)


def write_json(
    file: IO[bytes], names: Sequence[str], batches: Iterable[Batch], as_array: bool
) -> None:
    before, between, after = ("[\n", ",\n", "") if as_array else ("", "", "\n")
    for batch in batches:
        for row in zip(*map(as_values, batch), strict=True):
            record = dict(zip(names, row, strict=True))
            if late := record.pop(LATE_KEYS, None):
                record |= {key: value for key, value in late.items() if key not in record}
            file.write(f"{before}{as_json(record)}{after}".encode(errors="backslashreplace"))
            before = between
        file.flush()
    if as_array:
        file.write(b"\n]\n" if before == between else b"[]\n")
