"""The rows of `affront serve`, one round each. SCALE=0.1 makes them a tenth as long."""

import asyncio
import csv
import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, build_opener

import psutil

from affront.http.keys import VARIABLE
from benchmarks import load
from benchmarks.posts import write_posts
from benchmarks.timing import Measure, process, race

SCALE = float(os.environ.get("SCALE", 1))
POSTS = round(20_000 * SCALE)
CONNECTIONS = 64  # enough to fill any contender's batches
CORALS_PATIENCE = 0.8  # seconds
MOST_MB = 500

Rows = list[dict[str, Any]]


@dataclass
class Server:
    port: int
    process: psutil.Process
    requests: Iterator[bytes]

    def flat_out(self, seconds: float, connections: int = CONNECTIONS, **more: int) -> load.Tally:
        return asyncio.run(
            load.flat_out(self.port, self.requests, connections, seconds * SCALE, **more)
        )

    def megabytes(self) -> float:
        family = self.process, *self.process.children(recursive=True)
        return sum(member.memory_info().rss for member in family) / 2**20

    def speed(self, connections: int = CONNECTIONS) -> Measure:
        self.flat_out(2, connections)  # to warm up
        return Measure(1 / self.flat_out(10, connections).rate, self.megabytes())

    def tail_at_half_of(self, speed: Measure) -> Measure:
        tally = asyncio.run(load.paced(self.port, self.requests, 0.5 / speed.seconds, 20 * SCALE))
        return Measure(tally.percentile(99), self.megabytes())


@contextmanager
def started(arguments: list[str], file: Path, request: Callable[[str], bytes]) -> Iterator[Server]:
    """The port follows the arguments."""
    with file.open(encoding="utf-8", newline="") as posts:
        requests = [request(row["text"]) for row in csv.DictReader(posts)]
    with socket.create_server((load.HOST, 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", *arguments, str(port)]
    child = psutil.Popen(command, stdout=subprocess.DEVNULL, env=os.environ | {VARIABLE: ""})
    try:
        while not is_healthy(port):
            assert child.poll() is None, f"{command} failed"
            time.sleep(0.2)
        yield Server(port, child, cycle(requests))
    finally:
        with suppress(psutil.NoSuchProcess):
            for member in (child, *child.children(recursive=True)):
                member.kill()
        child.wait()


def is_healthy(port: int) -> bool:
    with (
        suppress(OSError),
        build_opener(ProxyHandler({})).open(f"http://{load.HOST}:{port}/health"),
    ):
        return True
    return False


def as_coral(text: str) -> bytes:
    message = {"comment": {"text": text}, "requestedAttributes": {"TOXICITY": {}}}
    return load.post("/v1alpha1/comments:analyze?key=any", message | {"languages": ["en"]})


def as_peer(text: str) -> bytes:
    return load.post("/predict", {"text": text})


OURS, PEER = ["affront", "serve", "--port"], "benchmarks.peer_server"


def row(work: str, ours: Measure, against: str, theirs: Measure, target: float) -> Rows:
    return race(work, lambda: ours, [(against, lambda: theirs, target)], 1)


def serving(folder: Path) -> Rows:
    file = write_posts(folder / "posts.csv", POSTS)
    on_file = process("-m", "affront", "score", file, "-o", folder / "out.csv", units=POSTS)()
    with started(OURS, file, as_coral) as server:
        ours = server.speed()
        our_tail = server.tail_at_half_of(ours)
    with started([PEER, "plain"], file, as_peer) as server:
        plain = server.speed(connections=4)
    with started([PEER, "tuned"], file, as_peer) as server:
        tuned = server.speed()
        tuned_tail = server.tail_at_half_of(tuned)
    work, batching = "serve single posts", "toxic-bert in LitServe, at its best"
    return [
        *row(work, ours, "toxic-bert in LitServe", plain, 30),
        *row(work, ours, batching, tuned, 6),
        *row(work, ours, "affront score on a file", on_file, 0.6),
        *row("serve at half load, 99th percentile", our_tail, batching, tuned_tail, 10),
    ]


def overload(folder: Path) -> Rows:
    with started(OURS, write_posts(folder / "posts.csv", POSTS), as_coral) as server:
        before = server.speed()
        flood = server.flat_out(60, connections=1000)
        after = server.speed()
    print(f"1,000 connections got these statuses: {dict(flood.statuses)}")
    assert set(flood.statuses) <= {200, 429}
    slowest, pace = (
        Measure(time, after.peak_mb) for time in (max(flood.latencies), 1 / flood.rate)
    )
    work = "serve 1,000 connections"
    return [
        *row(f"{work}, the slowest 200", slowest, "Coral's limit", Measure(CORALS_PATIENCE, 0), 1),
        *row(f"{work}, the pace of 200s", pace, "its pace before", before, 0.3),
        *row(f"{work}, the pace afterwards", after, "its pace before", before, 0.9),
    ]


def serving_memory(folder: Path) -> Rows:
    """No post comes twice. A ratio here is one of memory."""
    tenth, sizes = POSTS, []
    with started(OURS, write_posts(folder / "posts.csv", 10 * tenth), as_coral) as server:
        for _ in range(10):
            server.flat_out(3600, most=tenth)
            sizes.append(server.megabytes())
    print(f"MB after each {tenth:,} requests: {[round(size) for size in sizes]}")
    peak, work = max(sizes), f"serve {10 * tenth:,} requests, memory"
    limits = ("the limit", MOST_MB, 1), ("after a fifth of them", sizes[1], 0.95)
    return [
        {"work": work, "against": name, "ratio": size / peak, "target": target}
        | {"our_mb": peak, "their_mb": size}
        for name, size, target in limits
    ]
