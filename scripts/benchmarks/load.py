"""Loading an HTTP server on loopback, with as little work as can be, since it shares the cores."""

import asyncio
import json
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from math import inf
from random import Random

HOST = "127.0.0.1"
Connection = tuple[asyncio.StreamReader, asyncio.StreamWriter]


@dataclass
class Tally:
    statuses: Counter[int] = field(default_factory=Counter)  # 0 is a broken connection
    latencies: list[float] = field(default_factory=list)  # of the 200s
    seconds: float = 0

    @property
    def rate(self) -> float:
        return self.statuses[200] / self.seconds

    def percentile(self, rank: int) -> float:
        """A request that got no 200 counts as endless."""
        place = self.statuses.total() * rank // 100
        return sorted(self.latencies)[place] if place < len(self.latencies) else inf


def post(path: str, message: object) -> bytes:
    body = json.dumps(message).encode()
    head = f"POST {path} HTTP/1.1\r\nhost: {HOST}\r\ncontent-type: application/json\r\n"
    return f"{head}content-length: {len(body)}\r\n\r\n".encode() + body


class Client:
    """It keeps its connections alive, and opens another whenever all are in use."""

    def __init__(self, port: int, requests: Iterator[bytes]) -> None:
        self.port, self.requests = port, requests
        self.idle: list[Connection] = []
        self.tally, self.started = Tally(), time.perf_counter()

    async def send(self, since: float) -> None:
        try:
            reader, writer = (
                self.idle.pop() if self.idle else await asyncio.open_connection(HOST, self.port)
            )
            writer.write(next(self.requests))
            head = (await reader.readuntil(b"\r\n\r\n")).lower()
            await reader.readexactly(int(head.partition(b"content-length:")[2].split()[0]))
        except OSError, asyncio.IncompleteReadError:
            self.tally.statuses[0] += 1
            return
        self.idle.append((reader, writer))
        self.tally.statuses[status := int(head.split(None, 2)[1])] += 1
        if status == 200:
            self.tally.latencies.append(time.perf_counter() - since)

    def close(self) -> Tally:
        self.tally.seconds = time.perf_counter() - self.started
        for _, writer in self.idle:
            writer.close()
        return self.tally


async def flat_out(
    port: int, requests: Iterator[bytes], connections: int, seconds: float, most: float = 1e9
) -> Tally:
    """Each connection sends again as soon as it has its answer, for that long or that many."""
    client = Client(port, requests)

    async def loop() -> None:
        while (now := time.perf_counter()) < client.started + seconds:
            if len(client.tally.latencies) >= most:
                break
            await client.send(now)

    await asyncio.gather(*(loop() for _ in range(connections)))
    return client.close()


async def paced(port: int, requests: Iterator[bytes], rate: float, seconds: float) -> Tally:
    """Poisson arrivals. A request is timed from when it was due, so a stall cannot hide."""
    client, rng = Client(port, requests), Random(0)
    due = client.started
    async with asyncio.TaskGroup() as tasks:
        while (due := due + rng.expovariate(rate)) < client.started + seconds:
            await asyncio.sleep(due - time.perf_counter())
            tasks.create_task(client.send(due))
    return client.close()
