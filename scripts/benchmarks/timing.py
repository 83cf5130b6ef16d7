"""Timing contenders in turn, so that a slow minute on the machine hits all of them alike."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

from affront.provenance import peak_megabytes

ROUNDS = int(os.environ.get("ROUNDS", 3))


@dataclass
class Measure:
    seconds: float  # for one unit of work
    peak_mb: float


Contender = Callable[[], Measure]


def process(
    *arguments: object, units: int = 1, cwd: Path | None = None, self_timed: bool = False
) -> Contender:
    """A Python process. It is timed whole, unless it prints its own seconds last."""

    def run() -> Measure:
        started = time.perf_counter()
        command = [sys.executable, *map(str, arguments)]
        with subprocess.Popen(
            command, cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        ) as child:
            assert child.stdout
            output = child.stdout.read().decode()
            _, status, usage = os.wait4(child.pid, 0)
        if status:
            raise RuntimeError(f"{command} failed:\n{output[-2000:]}")
        seconds = float(output.split()[-1]) if self_timed else time.perf_counter() - started
        return Measure(seconds / units, peak_megabytes(usage))

    return run


def race(
    work: str, ours: Contender, peers: Sequence[tuple[str, Contender, float]], rounds: int
) -> list[dict[str, Any]]:
    """One row for each peer, which comes with the ratio that we aim at."""
    laps = [
        [contender() for contender in (ours, *(peer for _, peer, _ in peers))]
        for _ in range(rounds)
    ]
    rows = []
    for lane, (name, _, target) in enumerate(peers, 1):
        ratios = [lap[lane].seconds / lap[0].seconds for lap in laps]
        rows.append(
            {
                "work": work,
                "against": name,
                "ratio": median(ratios),
                "lowest": min(ratios),
                "highest": max(ratios),
                "target": target,
                "our_ms": 1000 * median(lap[0].seconds for lap in laps),
                "their_ms": 1000 * median(lap[lane].seconds for lap in laps),
                "our_mb": max(lap[0].peak_mb for lap in laps),
                "their_mb": max(lap[lane].peak_mb for lap in laps),
            }
        )
    return rows
