"""The rows that need a GPU. Their contenders are in gpu_work.py."""

from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.timing import ROUNDS, Contender, Measure, process, race

TRAINED, SCORED = 10_000, 100_000  # posts
LAST_EPOCH = "{}.last-epoch.txt"
TRAINERS = {"trainer": "Trainer, at its best", "trainer-compiled": "Trainer, compiled"}

work = partial(process, "-m", "benchmarks.gpu_work")


def gpu_training(folder: Path) -> list[dict[str, Any]]:
    def whole(name: str) -> Contender:
        return work(name, folder, self_timed=True)

    def last_epoch(name: str) -> Contender:
        """What the whole runs wrote down, round by round."""
        laps = iter((folder / LAST_EPOCH.format(name)).read_text().split())
        return lambda: Measure(float(next(laps)), float("nan"))

    work("build", folder)()
    rows = []
    for part, contender in ("whole run", whole), ("last epoch", last_epoch):
        peers = [(title, contender(name), 2.0) for name, title in TRAINERS.items()]
        rows += race(f"fine-tune BERT-base on a GPU, {part}", contender("train"), peers, ROUNDS)
    return rows


def gpu_scoring(folder: Path) -> list[dict[str, Any]]:
    work("build", folder)()
    ours, trainer, loop = (
        work(name, folder, self_timed=True) for name in ("score", "trainer-predict", "loop")
    )
    peers = [("Trainer, sorted, 16 bits", trainer, 2.0), ("a plain loop, the same", loop, 1.0)]
    return race(f"score {SCORED:,} posts on a GPU, BERT-base", ours, peers, ROUNDS)
