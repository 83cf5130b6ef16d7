"""Writing a table in the format that its file's extension names."""

import json
import sys
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import pyarrow as pa
import pyarrow.compute as pc

from affront.errors import AffrontError, unknown
from affront.files import atomic
from affront.tables.table import Batch, Column, as_text, as_values, spell
from affront.tables.workbook import MOST_ROWS, write_workbook

EXTENSIONS = (".csv", ".tsv", ".xlsx", ".jsonl", ".parquet")
FORMULA = r"^[\t\r\n ]*[=+\-@]"
NUMBER = r"^ *[+-]?(\d[\d.,]*|[.,]\d+)([eE][+-]?\d+)?$"


class Writer:
    """With no path it writes CSV to standard output. `raw` leaves would-be formulas as they are."""

    def __init__(self, path: Path | None, raw: bool = False) -> None:
        self.path, self.raw = path, raw
        self.extension = path.suffix.lower() if path else ".csv"
        self.escaped = 0
        if self.extension not in EXTENSIONS:
            raise unknown("output format", self.extension, EXTENSIONS)

    def check_size(self, rows: int) -> None:
        if self.extension == ".xlsx" and rows > MOST_ROWS:
            raise AffrontError(
                f"Excel holds {MOST_ROWS:,} rows, not {rows:,}; write a .csv file instead"
            )

    def write(self, names: Sequence[str], batches: Iterable[Batch]) -> None:
        if self.path is None:
            self.write_delimited(sys.stdout.buffer, names, batches)
            sys.stdout.flush()
            return
        with atomic(self.path) as draft:
            if self.extension == ".xlsx":
                write_workbook(draft, names, batches)
            elif self.extension == ".parquet":
                write_parquet(draft, distinct(names), batches)
            elif self.extension == ".jsonl":
                write_json_lines(draft, distinct(names), batches)
            else:
                with draft.open("wb") as file:
                    self.write_delimited(file, names, batches)

    def write_delimited(
        self, file: BinaryIO, names: Sequence[str], batches: Iterable[Batch]
    ) -> None:
        separator = "\t" if self.extension == ".tsv" else ","
        for batch in chain([[[name] for name in names]], batches):
            cells = [self.cells(column, separator) for column in batch]
            lines = pc.binary_join_element_wise(*cells, text(separator))
            joined = pc.binary_join(
                pa.LargeListArray.from_arrays([0, len(lines)], lines), text("\n")
            )
            file.writelines([joined[0].as_buffer(), b"\n"] if len(lines) else [])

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
    return [name if name not in names[:at] else f"{name}_{at + 1}" for at, name in enumerate(names)]


def write_json_lines(path: Path, names: Sequence[str], batches: Iterable[Batch]) -> None:
    with path.open("w", encoding="utf-8", errors="backslashreplace") as file:
        for batch in batches:
            for row in zip(*map(as_values, batch), strict=True):
                record = dict(zip(names, row, strict=True))
                file.write(json.dumps(record, ensure_ascii=False, default=spell) + "\n")


def write_parquet(path: Path, names: Sequence[str], batches: Iterable[Batch]) -> None:
    """Cells from a workbook or JSON become text, since their types may change down a column."""
    from pyarrow.parquet import ParquetWriter

    typed = (
        pa.record_batch(
            [cells if isinstance(cells, pa.Array) else as_text(cells) for cells in batch],
            list(names),
        )
        for batch in batches
    )
    first = next(typed, pa.record_batch([as_text([])] * len(names), list(names)))
    with ParquetWriter(path, first.schema) as file:
        for batch in chain([first], typed):
            file.write_batch(batch)
