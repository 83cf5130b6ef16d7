"""What is kept of one system's runs on one task, beside their predictions."""

from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from affront.files import read_json, write_json
from affront.models import migration
from affront.models.manifest import Manifest


class Record(Struct):
    scores: dict[str, Any]  # by split and seed, for people to read
    manifests: list[Manifest]  # one for each seed; none for predictions made elsewhere

    def write(self, path: Path) -> None:
        write_json(path, msgspec.to_builtins(self))

    @classmethod
    def read(cls, path: Path) -> Record:
        raw = read_json(path)
        return cls(raw["scores"], list(map(migration.current, raw["manifests"])))
