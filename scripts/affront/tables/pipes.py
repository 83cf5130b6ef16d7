"""Posts that are answered as they arrive on a pipe. These tables can be read only once."""

import os
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from io import BytesIO
from itertools import chain
from queue import Empty, Queue
from threading import Thread
from typing import TextIO

from affront.tables.cells import pack
from affront.tables.columns import names_posts
from affront.tables.json_values import json_values
from affront.tables.lines import lines_in
from affront.tables.nesting import survey
from affront.tables.records import Rows
from affront.tables.source import as_text_file, find_encoding
from affront.tables.table import LATE_KEYS, Batch, Hints, Table

BURST_BYTES = 1 << 20
BURST_SECONDS = 0.1


def bursts(descriptor: int) -> Iterator[bytes]:
    """What has arrived, soon after it arrives, cut at the end of a line. An empty one is a lull."""
    chunks: Queue[bytes | OSError] = Queue(2 * BURST_BYTES >> 16)

    def pump() -> None:  # in a thread, since Windows cannot poll a pipe
        try:
            while chunk := os.read(descriptor, 1 << 16):
                chunks.put(chunk)
            chunks.put(b"")
        except OSError as error:
            chunks.put(error)

    Thread(target=pump, daemon=True).start()
    held, ended = bytearray(), False
    while not ended:
        searched, chunk = len(held), chunks.get()
        deadline = time.monotonic() + BURST_SECONDS
        with suppress(Empty):
            while not (ended := not chunk):
                if isinstance(chunk, OSError):
                    raise chunk
                held += chunk
                if len(held) - searched >= BURST_BYTES:
                    break
                chunk = chunks.get(timeout=max(deadline - time.monotonic(), 0))
        if end := len(held) if ended else held.rfind(b"\n", searched) + 1:
            yield bytes(held[:end])
            del held[:end]
        if chunks.empty():
            yield b""


def decoded(burst: bytes, hints: Hints) -> TextIO:
    return as_text_file(BytesIO(burst), hints.encoding or find_encoding(BytesIO(burst)))


def arriving_lines(arriving: Iterable[bytes], hints: Hints) -> Table:
    def batches() -> Iterator[Batch]:
        for burst in arriving:
            yield from lines_in(decoded(burst, hints)) if burst else [[pack([])]]

    return Table(["text"], batches, 0)


def arriving_records(opening: bytes, rest: Iterable[bytes], hints: Hints) -> Table | None:
    """None unless the first lines are JSON objects that all have their post under one key."""
    first = list(json_values(decoded(opening, hints)))
    is_lines = list(map(type, first)) == [dict] * len(opening.strip().splitlines())
    if not (is_lines and (found := survey(first))):
        return None
    rows = Rows(found, hints)
    if list(rows.posts) != [()] or len(rows.texts) != 1:
        return None
    text = rows.names[rows.texts[0]]
    if rows.is_guess and not names_posts(text):  # a few records are too few to judge prose by
        return None
    names = list(dict.fromkeys(name for row in rows.of(first) for name in row))

    def batches() -> Iterator[Batch]:
        line, known = 1, set(names)
        for burst in chain([opening], rest):
            batch = list(rows.of(json_values(decoded(burst, hints), line)))
            late = [{k: row[k] for k in row if k not in known} for row in batch]
            rows.check_late(set(chain(*late)))
            yield [*([row.get(name) for row in batch] for name in names), late]
            line += burst.count(b"\n")

    return Table([*names, LATE_KEYS], batches, 0, aliases=rows.aliases, text=names.index(text))
