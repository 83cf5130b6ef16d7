"""What a job of the `score` target is told, and what it records for later runs."""

from pathlib import Path
from typing import Self

import msgspec
from msgspec.structs import replace

from affront.files import fingerprint, sha256, write_json

RECORDS = ".affront"  # a hidden folder beside the scored files


class ScorerSettings(msgspec.Struct, frozen=True):
    """The arguments of `Scorer.load`."""

    model: str
    threshold: float | None
    policy: str | None
    trust: list[str]


class TableSettings(msgspec.Struct, frozen=True):
    """The options of `affront score` for reading and writing a file."""

    text: str | None
    explain: bool
    top: int | None
    raw: bool
    format: str | None
    sheet: str | None
    encoding: str | None
    header: bool | None


class Stamp(msgspec.Struct, frozen=True):
    size: int
    modified_ns: int
    changed_ns: int  # unlike the modification time, no copying tool can set this back

    @classmethod
    def of(cls, file: Path) -> Self:
        status = file.stat()
        return cls(status.st_size, status.st_mtime_ns, status.st_ctime_ns)


class Record(msgspec.Struct, frozen=True):
    """Which input a scored file was made from."""

    stamp: Stamp
    input_digest: str
    # Of the scored file, and of the one before it: a job may be killed just before it renames.
    output_digests: list[str]

    @classmethod
    def read(cls, scored: Path) -> Self | None:
        try:
            return msgspec.json.decode(record_path(scored).read_bytes(), type=cls)
        except OSError, msgspec.DecodeError:
            return None

    def write(self, scored: Path) -> None:
        write_json(record_path(scored), msgspec.to_builtins(self))


def record_path(scored: Path) -> Path:
    return scored.parent / RECORDS / f"{fingerprint(scored.name)}.json"


def is_scored_from(file: Path, scored: Path) -> bool:
    """The file is read only if it has its old size and new times, as after `touch` or a copy."""
    record = Record.read(scored)
    if not (record and scored.exists() and file.exists()):
        return False
    stamp = Stamp.of(file)
    if stamp == record.stamp:
        return True
    try:
        is_same = stamp.size == record.stamp.size and sha256(file) == record.input_digest
    except OSError:
        return False  # its job will say what is wrong
    if is_same:
        replace(record, stamp=stamp).write(scored)
    return is_same
