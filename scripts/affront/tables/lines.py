"""Plain lines, from a file or as they arrive on a pipe."""

import io
import os
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from queue import Empty, Queue
from threading import Thread
from typing import TextIO

from affront.errors import AffrontError
from affront.tables.delimited import pack
from affront.tables.dialect import Opener
from affront.tables.grid import wanted_names
from affront.tables.source import as_text_file, find_encoding
from affront.tables.table import Batch, Hints, Table, name_key

BURST_BYTES = 1 << 20
BURST_SECONDS = 0.1


def lines_in(file: TextIO) -> Iterator[Batch]:
    while lines := file.readlines(1 << 18):
        yield [pack([line.rstrip("\r\n") for line in lines])]


def has_header(first_line: str, hints: Hints) -> bool:
    """Only the user can say so: a post may well be the one word "comment"."""
    if hints.header is not None:
        return hints.header
    return name_key(first_line) in wanted_names(hints)


def read_lines(text: Opener, hints: Hints) -> Table:
    with text() as file:
        first = file.readline()
        count = bool(first) + sum(1 for _ in file)
    header = has_header(first, hints)

    def batches() -> Iterator[Batch]:
        with text() as file:
            if header:
                file.readline()
            yield from lines_in(file)

    return Table([first.strip() if header else "text"], batches, max(count - header, 0))


def read_arriving(arriving: Iterable[bytes], hints: Hints) -> Table:
    """Its batches can be read only once."""

    def batches() -> Iterator[Batch]:
        for burst in arriving:
            encoding = hints.encoding or find_encoding(io.BytesIO(burst))
            yield from lines_in(as_text_file(io.BytesIO(burst), encoding))
            if len(burst) < BURST_BYTES // 2:
                yield [pack([])]

    return Table(["text"], batches, 0)


def bursts(descriptor: int) -> Iterator[bytes]:
    """What has arrived on a pipe, soon after it arrives, cut at the end of a line."""
    chunks: Queue[bytes | OSError] = Queue(2 * BURST_BYTES >> 16)

    def pump() -> None:  # in a thread, since Windows cannot poll a pipe
        try:
            while chunk := os.read(descriptor, 1 << 16):
                chunks.put(chunk)
            chunks.put(b"")
        except OSError as error:
            chunks.put(error)

    Thread(target=pump, daemon=True).start()
    held = bytearray()
    while True:
        searched = len(held)
        chunk = chunks.get()
        deadline = time.monotonic() + BURST_SECONDS
        with suppress(Empty):
            while chunk:
                if isinstance(chunk, OSError):
                    raise AffrontError(f"cannot read the input: {chunk}")
                held += chunk
                if len(held) - searched >= BURST_BYTES:
                    break
                chunk = chunks.get(timeout=max(deadline - time.monotonic(), 0))
        if end := held.rfind(b"\n", searched) + 1 if chunk else len(held):
            yield bytes(held[:end])
            del held[:end]
        if not chunk:
            return
