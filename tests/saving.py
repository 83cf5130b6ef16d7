"""Saving small files, and reading them as scoring does."""

import csv
import io
from pathlib import Path

from affront.tables.reading import Hints, open_table
from affront.tables.table import as_text

CASES = Path(__file__).with_name("cases") / "files"


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return text.getvalue()


def saved(folder, content, name="posts.csv"):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / name


def cells(table, at):
    return [cell or "" for batch in table.batches() for cell in as_text(batch[at]).to_pylist()]


def read(path, **hints):
    """The names, then the rows."""
    with open_table(path, Hints(**hints)) as table:
        columns = [cells(table, at) for at in range(len(table.names))]
        return [table.names, *map(list, zip(*columns, strict=True))]


def posts_in(path, text=None, **hints):
    with open_table(path, Hints([text] if text else [], **hints)) as table:
        return cells(table, table.text_position(text))
