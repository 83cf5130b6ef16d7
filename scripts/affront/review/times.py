"""Reading a column of times as exports spell them. One with no zone is taken to be in UTC."""

import re
import warnings
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime

from affront.errors import AffrontError

NUMBER = re.compile(r"\d{9,19}(\.\d+)?")
SERIAL, SERIAL_OF_1970 = re.compile(r"[3-6]\d{4}(\.\d+)?"), 25_569  # a spreadsheet's days
DAY_AND_MONTH = re.compile(r"\s*(\d\d?)[/-](\d\d?)[/-]\d\d")  # with dots, the day is always first
EARLIEST, LATEST = 1e8, 1e10  # 1973 and 2286: a larger number counts parts of a second


def needs_order(cell: str | None) -> bool:
    return bool(cell and DAY_AND_MONTH.match(cell))


def is_day_first(cells: Iterable[str | None], otherwise: bool | None) -> bool | None:
    """Going by the first date that can be read in only one way."""
    doubtful = None
    for cell in cells:
        if cell and (found := DAY_AND_MONTH.match(cell)):
            first, second = map(int, found.groups())
            if (first > 12) != (second > 12):
                return first > 12
            doubtful = doubtful or (cell if first != second else None)
    if doubtful and otherwise is None:
        raise AffrontError(
            f"the time '{doubtful[:40]}' can be read in two ways: give --day-first or --month-first"
        )
    return otherwise


def seconds(cell: str | None, day_first: bool = False) -> float | None:
    """None for a blank, and for what is not a time."""
    if not (cell := (cell or "").strip()) or len(cell) > 100:
        return None
    if SERIAL.fullmatch(cell):
        return round((float(cell) - SERIAL_OF_1970) * 86_400)
    if NUMBER.fullmatch(cell):
        number = float(cell)
        while number >= LATEST:
            number /= 1000
        return number if number >= EARLIEST else None
    with suppress(ValueError, ArithmeticError):
        moment = parsed(cell, day_first)
        number = (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
        return number if 0 <= number < LATEST else None
    return None


def parsed(cell: str, day_first: bool) -> datetime:
    with suppress(ValueError):
        return datetime.fromisoformat(cell)
    from dateutil import parser

    day_first = day_first if needs_order(cell) else bool(re.match(r"\d\d?\.", cell))
    with warnings.catch_warnings(action="ignore"):  # of zones such as "IST", which has three senses
        return parser.parse(cell, default=datetime.min, dayfirst=day_first)  # a year is not guessed


def spelt(time: float | None) -> str | None:
    return None if time is None else datetime.fromtimestamp(time, UTC).isoformat("T", "seconds")
