"""Translations so far. Each is on disk as soon as it is made, so a kill loses none."""

import json
import zlib
from pathlib import Path


class Cache:
    """An append-only file, one checked line for each translation."""

    def __init__(self, path: Path) -> None:
        self.path = path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
        lines = (line.partition(b" ") for line in path.read_bytes().splitlines())
        self.known: dict[str, str] = dict(
            json.loads(pair) for crc, _, pair in lines if crc == b"%08x" % zlib.crc32(pair) and pair
        )

    def add(self, text: str, translation: str) -> None:
        self.known[text] = translation
        pair = json.dumps([text, translation]).encode()
        with self.path.open("ab") as file:
            # The newline comes first, so that a line cut short cannot spoil the next one.
            file.write(b"\n%08x %s" % (zlib.crc32(pair), pair))
