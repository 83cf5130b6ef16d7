"""Giving each job a GPU of its own. Snakemake counts GPUs, but does not say which one is free."""

import fcntl
import os
import time
from itertools import cycle
from pathlib import Path

LOCKS = "AFFRONT_GPU_LOCKS"  # a folder; the workflow sets it for jobs on this machine
POLL_SECONDS = 0.5


def claim_gpu(count: int) -> int:
    """The number of a GPU that no other job holds, waiting for one. It is ours until we exit."""
    if LOCKS not in os.environ:
        return 0
    folder = Path(os.environ[LOCKS])
    folder.mkdir(parents=True, exist_ok=True)
    locks = [os.open(folder / f"gpu{number}", os.O_CREAT | os.O_WRONLY) for number in range(count)]
    for number in cycle(range(count)):
        try:
            fcntl.flock(locks[number], fcntl.LOCK_EX | fcntl.LOCK_NB)
            break
        except BlockingIOError:
            time.sleep(POLL_SECONDS * (number == count - 1))
    return number
