"""A project's SQLite file. Threads and processes can share it, and what is committed is on disk."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from affront.errors import AffrontError

FORMAT = 1
APPLICATION = int.from_bytes(b"afnt")
SCHEMA = Path(__file__).with_name("schema.sql")
WAIT_SECONDS = 120  # for another writer, such as the end of a large import

Connection = sqlite3.Connection


class StoreError(AffrontError):
    """The disk is full, or the file is damaged or in use."""


class Store:
    def __init__(self, path: Path) -> None:
        self.path = path
        with self.connected() as db:
            application, found = (
                one(db, f"PRAGMA {name}") for name in ("application_id", "user_version")
            )
        if application != APPLICATION:
            raise AffrontError(f"{path} is damaged, or is not affront's")
        if found > FORMAT:
            raise AffrontError(f"{path} was made by a newer affront: upgrade to open it")

    @staticmethod
    def create(path: Path) -> None:
        with explained(path), closing(sqlite3.connect(path)) as db:
            db.executescript(
                f"PRAGMA page_size = 8192; PRAGMA journal_mode = WAL; BEGIN; {SCHEMA.read_text()}"
                f"PRAGMA application_id = {APPLICATION}; PRAGMA user_version = {FORMAT}; COMMIT"
            )

    @contextmanager
    def connected(self) -> Iterator[Connection]:
        address = f"{self.path.absolute().as_uri()}?mode=rw"
        with (
            explained(self.path),
            closing(
                sqlite3.connect(address, timeout=WAIT_SECONDS, isolation_level=None, uri=True)
            ) as db,
        ):
            db.row_factory = sqlite3.Row
            db.executescript("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON")
            yield db

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """One snapshot, which neither waits for writers nor holds them up."""
        with self.connected() as db:
            db.execute("BEGIN")
            yield db

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        with self.connected() as db, transaction(db):
            yield db


@contextmanager
def transaction(db: Connection) -> Iterator[None]:
    db.execute("BEGIN IMMEDIATE")
    with db:
        yield


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        if type(error) not in (sqlite3.OperationalError, sqlite3.DatabaseError):
            raise
        full = getattr(error, "sqlite_errorname", "").startswith(("SQLITE_FULL", "SQLITE_IOERR"))
        advice = ". Check that the disk has room" if full else ""
        raise StoreError(f"cannot use {path.name}: {error}{advice}") from error


def one(db: Connection, query: str, *values: Any) -> Any:
    """The first value of the first row, if there is one."""
    row = db.execute(query, values).fetchone()
    return row and row[0]


def setting(db: Connection, name: str, default: Any = None) -> Any:
    value = one(db, "SELECT value FROM settings WHERE name = ?", name)
    return default if value is None else json.loads(value)


def remember(db: Connection, name: str, value: Any) -> None:
    db.execute("REPLACE INTO settings VALUES (?, ?)", (name, json.dumps(value)))
