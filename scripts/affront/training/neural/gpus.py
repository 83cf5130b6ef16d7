"""Giving each job a GPU of its own. Snakemake counts GPUs, but does not say which one is free."""

import atexit
import os
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

LOCKS = "AFFRONT_GPU_LOCKS"  # a folder; the workflow sets it for jobs on this machine
POLL_SECONDS = 0.5


def claim_gpu(cards: Sequence[int]) -> int:
    """One of these GPUs that no other job holds, waiting for one. It is ours until we exit."""
    if LOCKS not in os.environ:
        return cards[0]
    while True:
        for card in cards:
            lock = FileLock(Path(os.environ[LOCKS], f"gpu{card}"), thread_local=False)
            with suppress(Timeout):
                lock.acquire(blocking=False)
                atexit.register(lock.release)
                return card
        time.sleep(POLL_SECONDS)
