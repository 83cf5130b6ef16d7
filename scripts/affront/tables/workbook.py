"""Excel workbooks. Text is always stored as text, so nothing in it can run as a formula."""

import math
import warnings
from collections.abc import Iterable, Sequence
from datetime import date, datetime, time
from itertools import chain
from pathlib import Path
from typing import Any

from affront.errors import AffrontError
from affront.tables.table import Batch, as_values, spell

MOST_ROWS, LONGEST_CELL = 1_048_575, 32_767  # Excel's own limits
LARGEST_EXACT = 10**15  # Excel rounds longer numbers
WIDEST = 80


def read_sheets(path: Path) -> dict[str, list[list[Any]]]:
    import openpyxl
    from openpyxl.utils.escape import unescape

    try:
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            sheets = {}
            for sheet in openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()  # many exporters record a wrong size
                rows = [
                    [unescape(cell) if isinstance(cell, str) else cell for cell in row]
                    for row in sheet.values
                ]
                sheets[sheet.title] = (
                    rows if any(cell is not None for row in rows for cell in row) else []
                )
            return sheets
    except Exception as error:  # a damaged archive fails in many ways
        raise AffrontError(f"it is not an Excel workbook, or has a password ({error})") from error


def write_workbook(path: Path, names: Sequence[str], batches: Iterable[Batch]) -> None:
    import xlsxwriter

    options = {"constant_memory": True, "use_zip64": True, "tmpdir": str(path.parent)}
    with xlsxwriter.Workbook(path, options) as book:
        sheet = book.add_worksheet("posts")
        bold = book.add_format({"bold": True})
        patterns = {datetime: "yyyy-mm-dd hh:mm:ss", date: "yyyy-mm-dd", time: "hh:mm:ss"}
        formats = {
            kind: book.add_format({"num_format": pattern}) for kind, pattern in patterns.items()
        }
        widths = [len(name) for name in names]

        def write(row: int, column: int, value: Any) -> None:
            if isinstance(value, bool):
                sheet.write_boolean(row, column, value)
            elif (
                isinstance(value, int | float)
                and math.isfinite(value)
                and (isinstance(value, float) or abs(value) < LARGEST_EXACT)
            ):
                sheet.write_number(row, column, value)
            elif type(value) in formats and not getattr(value, "tzinfo", None):
                widths[column] = max(widths[column], len(str(value)))
                sheet.write_datetime(row, column, value, formats[type(value)])
            elif text := spell(value):
                if len(text) > LONGEST_CELL:
                    raise AffrontError(
                        f"row {row} has a cell of {len(text):,} characters, and Excel holds only "
                        f"{LONGEST_CELL:,}; write a .csv or .parquet file instead"
                    )
                widths[column] = max(widths[column], len(text))
                if text.startswith("<r>"):  # XlsxWriter would take it for its own markup
                    sheet.write_rich_string(row, column, "<", plain, text[1:])
                else:
                    sheet.write_string(row, column, text)

        plain = book.add_format()
        sheet.set_row(0, None, bold)
        rows = (row for batch in batches for row in zip(*map(as_values, batch), strict=True))
        for number, row in enumerate(chain([names], rows)):
            for column, value in enumerate(row):
                write(number, column, value)
        for column, width in enumerate(widths):
            sheet.set_column(column, column, min(width + 2, WIDEST))
        sheet.freeze_panes(1, 0)
