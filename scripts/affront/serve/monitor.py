"""Prometheus metrics and the log. Neither ever holds a post or a key."""

import asyncio
import collections
import logging
import time
import traceback
from typing import Any

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

log = logging.getLogger(__name__)


LOG_SECONDS = 5  # events that follow one another are summed over this time
BUCKETS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 0.8, 2, 5, 15, 60)


class Monitor:
    def __init__(self) -> None:
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)

        def metric[Metric: (Counter, Gauge, Histogram)](
            kind: type[Metric], name: str, about: str, *labels: str, **more: Any
        ) -> Metric:
            return kind(name, about, labels, "affront", registry=self.registry, **more)

        self.requests = metric(Counter, "requests", "Requests answered.", "route", "status")
        self.seconds = metric(
            Histogram, "request_seconds", "The time to answer.", "route", buckets=BUCKETS
        )
        self.refusals = metric(
            Counter, "refusals", "Requests and parts of batches that failed.", "route", "reason"
        )
        self.posts = metric(Counter, "posts", "Posts and sentences given to the model.", "status")
        self.waiting = metric(Gauge, "waiting", "Requests that wait for the model.", "lane")
        self.unstored = metric(Counter, "unstored", "Posts that the project did not get.")
        self.unlogged: collections.Counter[str] = collections.Counter()
        self.is_pausing = False

    def answered(self, route: str, status: int, seconds: float) -> None:
        self.requests.labels(route, status).inc()
        self.seconds.labels(route).observe(seconds)

    def refused(self, route: str, reason: str) -> None:
        """Many clients take an error for "harmless", so the operator has to hear of it."""
        self.refusals.labels(route, reason).inc()
        self.note(f"request(s) to {route} refused: {reason}", 1)

    def not_stored(self, count: int, reason: str) -> None:
        if count:
            self.unstored.inc(count)
            self.note(f"post(s) did not reach the project: {reason}", count)

    def note(self, event: str, count: int) -> None:
        self.unlogged[event] += count
        if not self.is_pausing:
            self.write_log()

    def write_log(self) -> None:
        self.is_pausing = bool(self.unlogged)
        if self.is_pausing:
            asyncio.get_running_loop().call_later(LOG_SECONDS, self.write_log)
        for event, count in self.unlogged.items():
            log.warning(f"{time.strftime('%Y-%m-%d %H:%M:%S')} {count:,} {event}")
        self.unlogged.clear()


def log_failure(what: str, error: BaseException) -> None:
    """Its kind and place. Its message might quote a post."""
    frames = "".join(traceback.format_tb(error.__traceback__)).rstrip()
    log.error(f"{what} failed with {type(error).__name__}:\n{frames}")
