"""A table that is read in batches, and the values in its cells."""

import json
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, time
from typing import Any

import pyarrow as pa

from affront.errors import AffrontError

Column = Any  # an Arrow array, or a sequence of Python values where their types may differ
Batch = list[Column]

BATCH_ROWS = 2000
BATCH_CHARACTERS = 8_000_000
TELLING_CHARACTERS = 1000  # enough of a cell to tell prose from codes
TEXT_NAMES = {
    *("text", "post", "comment", "tweet", "message", "body", "content", "review", "sentence"),
    *("comment text", "post text", "tweet text", "message text", "full text", "comment body"),
}


@dataclass
class Table:
    names: list[str]
    batches: Callable[[], Iterator[Batch]]
    rows: int  # about so many: empty rows may be among them
    remarks: list[str] = field(default_factory=list)  # choices made in reading it

    def position(self, wanted: str, option: str) -> int:
        """The column with that name, in any letter case, or with that number."""
        exact = [at for at, name in enumerate(self.names) if name == wanted]
        found = exact or [
            at for at, name in enumerate(self.names) if name_key(name) == name_key(wanted)
        ]
        if not found and wanted.isdecimal() and 0 < int(wanted) <= len(self.names):
            return int(wanted) - 1
        if len(found) != 1:
            count = "no column is" if not found else f"{len(found)} columns are"
            raise AffrontError(f"{count} named '{wanted}' ({option}). {self.listing()}")
        return found[0]

    def text_position(self, wanted: str | None) -> int:
        if wanted is not None:
            return self.position(wanted, "--text")
        if len(self.names) == 1:
            return 0
        sample = [as_text(column[:200]).to_pylist() for column in next(self.batches(), [])]
        prose = [at for at, cells in enumerate(sample) if words_per_cell(cells) >= 3]
        named = [at for at, name in enumerate(self.names) if name_key(name) in TEXT_NAMES]
        # "Post" may well hold the posts' numbers, beside the text under another name.
        named = [at for at in named if not prose or words_per_cell(sample[at]) > 1]
        if len(candidates := named or prose) != 1:
            raise AffrontError(f"say which column has the posts, with --text. {self.listing()}")
        return candidates[0]

    def listing(self) -> str:
        names = (f"{number} '{name[:40]}'" for number, name in enumerate(self.names, 1))
        return f"The columns are: {', '.join(names)}."


def name_key(name: str) -> str:
    """A name or label, less the differences that people do not mean."""
    return re.sub(r"[\s_]+", " ", unicodedata.normalize("NFKC", name)).strip().casefold()


def words_per_cell(cells: Sequence[str | None]) -> float:
    starts = (cell[:TELLING_CHARACTERS] for cell in cells if cell)
    counts = [sum(word[0].isalpha() for word in start.split()) for start in starts]
    return sum(counts) / max(len(counts), 1)


def spell(value: Any) -> str | None:
    """A cell as text. A missing value stays None."""
    if value is None or value != value:  # NaN and pandas' NaT differ from themselves
        return None
    if isinstance(value, str):
        return value.encode(errors="replace").decode()  # JSON can hold half of an emoji
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, dict | list | bool):
        return json.dumps(value, ensure_ascii=False, default=str)
    return value.isoformat() if isinstance(value, date | time) else str(value)


def as_text(column: Column) -> pa.Array:
    if isinstance(column, pa.Array):
        with suppress(pa.ArrowException):  # lists and structs are spelt out below, as JSON
            return column.cast(pa.large_string())
        column = column.to_pylist()
    return pa.array([spell(value) for value in column], pa.large_string())


def as_values(column: Column) -> Sequence[Any]:
    return column.to_pylist() if isinstance(column, pa.Array) else column
