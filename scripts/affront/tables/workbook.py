"""Writing Excel workbooks. Text is stored as text, so nothing in it can run as a formula."""

import math
import warnings
from collections.abc import Iterable, Sequence
from datetime import date, datetime, time, timedelta
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

from affront.errors import AffrontError
from affront.tables.cells import Styled, as_cells, spell
from affront.tables.table import MOST_COLUMNS, Batch

MOST_ROWS, LONGEST_CELL = 1_048_575, 32_767  # Excel's own limits
LARGEST_EXACT = 10**15  # Excel rounds longer numbers
FIRST_YEAR = 1900
WIDEST = 80
TIME_FORMATS = {
    datetime: "yyyy-mm-dd hh:mm:ss",
    date: "yyyy-mm-dd",
    time: "hh:mm:ss",
    timedelta: "[h]:mm:ss",
}


def too_much(what: str) -> AffrontError:
    return AffrontError(f"Excel {what}; write a .csv or .parquet file instead")


def check_shape(rows: int, columns: int = 1) -> None:
    if rows > MOST_ROWS:
        raise too_much(f"holds {MOST_ROWS:,} rows, not {rows:,}")
    if columns > MOST_COLUMNS:
        raise too_much(f"holds {MOST_COLUMNS:,} columns, not {columns:,}")


def time_format(value: Any) -> str | None:
    """None unless Excel can hold the value as a time."""
    if getattr(value, "tzinfo", None) or getattr(value, "year", FIRST_YEAR) < FIRST_YEAR:
        return None
    return next(
        (pattern for kind, pattern in TIME_FORMATS.items() if isinstance(value, kind)), None
    )


def write_workbook(path: Path, names: Sequence[str], batches: Iterable[Batch]) -> None:
    import xlsxwriter

    options = {"constant_memory": True, "use_zip64": True, "tmpdir": str(path.parent)}
    with xlsxwriter.Workbook(path, options) as book:
        sheet = book.add_worksheet("posts")
        widths = [len(name) for name in names]

        @cache
        def style(number_format: str | None, is_link: bool) -> Any:
            looks = {"font_color": "blue", "underline": 1} if is_link else {}
            looks |= {"num_format": number_format} if number_format else {}
            return book.add_format(looks) if looks else None

        def write(row: int, column: int, cell: Any) -> None:
            value, pattern, link = cell if isinstance(cell, Styled) else (cell, None, None)
            if link:
                write_link(sheet, row, column, link)
            looks = style(pattern, bool(link))
            if isinstance(value, bool):
                sheet.write_boolean(row, column, value, looks)
            elif (isinstance(value, float) and math.isfinite(value)) or (
                isinstance(value, int) and abs(value) < LARGEST_EXACT
            ):
                sheet.write_number(row, column, value, looks)
            elif not isinstance(value, str) and (usual := time_format(value)):
                widths[column] = max(widths[column], len(str(value)))
                sheet.write_datetime(row, column, value, style(pattern or usual, bool(link)))
            elif text := spell(value):
                widths[column] = max(widths[column], len(text))
                if sheet.write_string(row, column, text, looks):
                    raise too_much(
                        f"holds {LONGEST_CELL:,} characters in a cell, and row {row} has more"
                    )

        sheet.set_row(0, None, book.add_format({"bold": True}))
        rows = (row for batch in batches for row in zip(*map(as_cells, batch), strict=True))
        for number, row in enumerate(chain([names], rows)):
            check_shape(number, len(row))
            for column, cell in enumerate(row):
                write(number, column, cell)
        for column, width in enumerate(widths):
            sheet.set_column(column, column, min(width + 2, WIDEST))
        sheet.freeze_panes(1, 0)


def write_link(sheet: Any, row: int, column: int, link: str) -> None:
    is_path = "://" not in link and not link.startswith("mailto:")
    try:
        with warnings.catch_warnings(action="error"):
            sheet.write_url(row, column, f"external:{link}" if is_path else link)
    except (ValueError, UserWarning) as error:
        raise too_much(f"cannot hold the link in row {row} ({error})") from error
