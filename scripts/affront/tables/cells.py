"""The values in a table's cells, and how each is spelt as text."""

import json
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, time
from typing import Any, NamedTuple

import pyarrow as pa

Column = Any  # an Arrow array, or a sequence of Python values where their types may differ


class Styled(NamedTuple):
    """A workbook's cell that has more than a value."""

    value: Any
    number_format: str | None = None
    link: str | None = None


def bare(value: Any) -> Any:
    if isinstance(value, Styled):
        return value.value
    return value.as_py() if isinstance(value, pa.Scalar) else value


def is_missing(value: Any) -> bool:
    try:
        return value is None or bool(value != value)  # NaN and pandas' NaT differ from themselves
    except TypeError:  # pandas' NA is neither true nor false
        return True


def spell(value: Any) -> str | None:
    """A cell as text. A missing value is None."""
    value = bare(value)
    if isinstance(value, str):
        return value.encode(errors="replace").decode()  # JSON can hold half of an emoji
    if is_missing(value):
        return None
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, dict | list | bool):
        return as_json(value).encode(errors="backslashreplace").decode()
    return value.isoformat() if isinstance(value, date | time) else str(value)


ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=spell)


def as_json(value: Any) -> str:
    try:
        return ENCODER.encode(value)
    except ValueError:  # JSON has no NaN or infinity, so they become null
        loose = json.dumps(value, default=spell)
        return ENCODER.encode(json.loads(loose, parse_constant=lambda name: None))


def pack(texts: Sequence[str | None]) -> pa.Array:
    return pa.array(texts, pa.large_string())


def as_text(column: Column) -> pa.Array:
    if isinstance(column, pa.Array):
        with suppress(pa.ArrowException):  # lists and structs are spelt out below, as JSON
            return column.cast(pa.large_string())
        column = column.to_pylist()
    column = list(column)
    if set(map(type, column)) <= {str, type(None)}:
        with suppress(UnicodeError):
            return pack(column)
    return pack(list(map(spell, column)))


def as_cells(column: Column) -> Sequence[Any]:
    return column.to_pylist() if isinstance(column, pa.Array) else column


def as_values(column: Column) -> Sequence[Any]:
    cells = as_cells(column)
    return list(map(bare, cells)) if Styled in map(type, cells) else cells
