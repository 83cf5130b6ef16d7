"""Some columns of a user's files or DataFrames, as one table of text."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd
import pyarrow as pa

from affront.errors import AffrontError
from affront.tables.reading import open_table
from affront.tables.table import Hints, Table, as_text, name_key
from affront.training.options import as_list

type Source = str | os.PathLike[str] | pd.DataFrame
type Data = Source | Sequence[Source]


@dataclass(frozen=True)
class Column:
    wanted: str  # a name or a number
    option: str  # for messages


@dataclass
class UserRows:
    rows: pd.DataFrame  # `file`, `row`, `text`, and each column under its key; a blank is ""
    names: dict[str, str]  # by key, as the first file spells them
    remarks: list[str]


def read_rows(
    data: Data,
    text: str | None,
    columns: Mapping[str, Column],
    hints: Hints,
    needs_text: bool = True,
) -> UserRows:
    sources = as_list(data)
    if not sources or not all(isinstance(one, str | os.PathLike | pd.DataFrame) for one in sources):
        raise AffrontError("give a file or a pandas DataFrame, or a list of them")
    wanted = [column.wanted for column in columns.values()]
    hints = replace(hints, columns=[text, *wanted] if text else wanted)
    parts = [read_one(source, text, columns, hints, needs_text) for source in sources]
    check_same_columns(parts, columns)
    rows = pd.concat([part.rows for part in parts], ignore_index=True)
    return UserRows(rows, parts[0].names, [line for part in parts for line in part.remarks])


def check_same_columns(parts: Sequence[UserRows], columns: Mapping[str, Column]) -> None:
    """A number may point to another column in each file."""
    for key, column in columns.items():
        names = {name_key(part.names[key]): part.names[key] for part in parts}
        if len(names) > 1 and column.wanted.isdecimal():
            first, second, *_ = names.values()
            raise AffrontError(
                f"{column.option} {column.wanted} is '{first}' in one file, and "
                f"'{second}' in another"
            )


def read_one(
    source: Source, text: str | None, columns: Mapping[str, Column], hints: Hints, needs_text: bool
) -> UserRows:
    name = "the DataFrame" if isinstance(source, pd.DataFrame) else os.fspath(source)
    with opened(source, hints) as table:
        try:
            positions = {
                key: table.position(one.wanted, one.option) for key, one in columns.items()
            }
            if needs_text:
                positions["text"] = table.text_position(text)
        except AffrontError as error:
            raise AffrontError(f"in {name}, {error}") from error
        batches = [
            pa.record_batch(
                [as_text(batch[at]).fill_null("") for at in positions.values()], [*positions]
            )
            for batch in table.batches()
        ]
        numbers = list(table.row_numbers(sum(map(len, batches))))
    if not sum(map(len, batches)):
        raise AffrontError(f"{name} has no rows")
    for key, column in columns.items():
        if positions[key] == positions.get("text"):
            raise AffrontError(f"the posts and {column.option} must be in different columns")
    rows = pa.Table.from_batches(batches).to_pandas()
    return UserRows(
        rows.assign(file=name, row=numbers),
        {key: table.names[at].strip() for key, at in positions.items()},
        [f"In {name}, affront {remark}." for remark in table.remarks],
    )


@contextmanager
def opened(source: Source, hints: Hints) -> Iterator[Table]:
    if isinstance(source, pd.DataFrame):
        # With blanks beside them, pandas holds the labels 0 and 1 as 0.0 and 1.0.
        cells = [
            (column.convert_dtypes() if column.dtype.kind == "f" else column).tolist()
            for _, column in source.items()
        ]
        yield Table(list(map(str, source.columns)), lambda: iter([cells]), len(source))
    else:
        with open_table(Path(source).expanduser(), hints) as table:
            yield table
