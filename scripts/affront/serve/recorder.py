"""Handing posts to a review project, whose disk must not hold up their scores."""

import asyncio
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

import pyarrow as pa

from affront.errors import AffrontError
from affront.serve.monitor import Monitor, log_failure
from affront.serve.refusals import Refusal
from affront.serve.scheduler import RETRY, Row

if TYPE_CHECKING:
    from affront.review.project import Project

PATIENCE = 0.2  # seconds that an answer waits for its posts to be stored
MOST_CHARACTERS = 10_000_000  # of the flagged posts that wait, as during a large import
PER_POST = 1000  # its row takes as much memory as so many characters
MOST_SUGGESTIONS = 256


class Recorder:
    def __init__(self, project: Project, monitor: Monitor) -> None:
        self.project, self.monitor = project, monitor
        self.writer = ThreadPoolExecutor(1)
        self.flagged: deque[tuple[str, Row]] = deque()
        self.characters = self.suggestions = 0

    async def add_flagged(self, posts: list[tuple[str, Row]]) -> None:
        size = sum(PER_POST + len(text) for text, _ in posts)
        if self.characters + size > MOST_CHARACTERS:
            self.monitor.not_stored(len(posts), "too many wait for it")
            return

        def written(writing: asyncio.Future[tuple[int, str]]) -> None:
            self.characters -= size
            self.monitor.not_stored(*writing.result())

        self.characters += size
        self.flagged += posts
        writing = asyncio.wrap_future(self.writer.submit(self.write_flagged))
        writing.add_done_callback(written)
        await asyncio.wait([writing], timeout=PATIENCE)

    def write_flagged(self) -> tuple[int, str]:
        """All that wait, in one transaction. It returns how many were lost, and why."""
        posts = [self.flagged.popleft() for _ in range(len(self.flagged))]
        try:
            if posts:
                rows = pa.RecordBatch.from_pylist([row for _, row in posts])
                columns = dict(zip(rows.column_names, rows.columns, strict=True))
                self.project.add_flagged([text for text, _ in posts], columns)
        except AffrontError as error:
            return len(posts), str(error)
        except Exception as error:
            log_failure("Storing", error)
            return len(posts), "storing failed"
        return 0, ""

    async def suggest(self, text: str, remove: bool) -> None:
        """A decision is acknowledged only once it is on disk."""
        if self.suggestions >= MOST_SUGGESTIONS:
            raise Refusal(429, RETRY)
        self.suggestions += 1
        try:
            await asyncio.wrap_future(self.writer.submit(self.project.suggest, text, remove))
        except AffrontError as error:
            self.monitor.not_stored(1, str(error))
            raise Refusal(503, "The review project could not store it.", "NOT_STORED") from None
        finally:
            self.suggestions -= 1

    async def close(self) -> None:
        await asyncio.to_thread(self.writer.shutdown)
