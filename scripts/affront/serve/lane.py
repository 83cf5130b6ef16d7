"""A waiting line whose threads take work from it in batches, and shed what would come too late."""

import asyncio
import random
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Condition, Thread

LOOP_TURNS = 3  # that a request spends outside the line, in being read and answered
PAUSE = 0.3  # seconds


class Busy(Exception):
    """The line is full, or too slow."""


@dataclass(slots=True)
class Job[Item, Result]:
    item: Item
    size: int
    deadline: float
    done: asyncio.Future[None]
    outcome: Result | Exception = field(default_factory=Busy)


class Lane[Item, Result]:
    """No job waits for others to join it: a batch is whatever came while the threads were busy.

    Deadlines count only while more than `crowd` jobs wait, so that a few clients of a slow model
    are never turned away.
    """

    def __init__(
        self, work: Callable[[list[Item]], list[Result]], threads: int, batch_size: int, crowd: int
    ) -> None:
        self.work, self.batch_size, self.crowd = work, batch_size, crowd
        self.waiting: deque[Job[Item, Result]] = deque()
        self.arrival = Condition()
        self.batch_seconds = 0.0  # of the last one
        self.loop_seconds = 0.0  # that a request now waits for the event loop, as last seen
        for _ in range(threads):
            Thread(target=self.serve, daemon=True).start()

    async def run(self, item: Item, size: int, seconds: float) -> Result:
        """It raises Busy if, in a crowd, the result would take more than `seconds`."""
        done = asyncio.get_running_loop().create_future()
        job: Job[Item, Result] = Job(item, size, time.monotonic() + seconds, done)
        with self.arrival:
            self.waiting.append(job)
            self.arrival.notify()
        await done
        outcome = job.outcome
        if isinstance(outcome, Busy):
            # Clients that tried again at once, or all together, would swamp the event loop.
            await asyncio.sleep((PAUSE + self.loop_seconds) * random.uniform(0.5, 1.5))
        try:
            if isinstance(outcome, Exception):
                raise outcome
            return outcome
        finally:
            del job, outcome  # a traceback that led back to its exception would keep the posts

    def serve(self) -> None:
        while True:
            with self.arrival:
                self.arrival.wait_for(lambda: self.waiting)
                late, batch = self.take_late(), self.take_batch()
            self.finish(late)
            started = time.monotonic()
            self.work_on(batch)
            self.batch_seconds = time.monotonic() - started
            self.finish(batch)

    def take_late(self) -> list[Job[Item, Result]]:
        ready_by = time.monotonic() + self.batch_seconds + self.loop_seconds
        oldest = [self.waiting.popleft() for _ in range(len(self.waiting) - self.crowd)]
        self.waiting.extendleft(job for job in reversed(oldest) if job.deadline >= ready_by)
        return [job for job in oldest if job.deadline < ready_by]

    def take_batch(self) -> list[Job[Item, Result]]:
        batch = [self.waiting.popleft()]
        room = self.batch_size - batch[0].size
        while self.waiting and (room := room - self.waiting[0].size) >= 0:
            batch.append(self.waiting.popleft())
        return batch

    def work_on(self, batch: list[Job[Item, Result]]) -> None:
        try:
            for job, result in zip(batch, self.work([job.item for job in batch]), strict=True):
                job.outcome = result
        except Exception as error:
            if len(batch) == 1:
                batch[0].outcome = error
            else:  # only the job that caused it should fail
                for job in batch:
                    self.work_on([job])

    def finish(self, jobs: list[Job[Item, Result]]) -> None:
        """Wake their requests, with one call into the event loop."""

        def wake(called: float) -> None:
            self.loop_seconds = LOOP_TURNS * (time.monotonic() - called)
            for job in jobs:
                if not job.done.cancelled():
                    job.done.set_result(None)

        if jobs and not (loop := jobs[0].done.get_loop()).is_closed():
            loop.call_soon_threadsafe(wake, time.monotonic())
