"""Settings that spare a whole process the cost of getting and freeing memory."""

import atexit
import ctypes
import gc
import os
import platform
import sys

M_TRIM_THRESHOLD, M_MMAP_MAX, M_ARENA_MAX = -1, -4, -8


def keep_freed_memory() -> None:
    """Stop glibc from unmapping each large array: faulting it back in can be half of the time."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(M_MMAP_MAX, 0)
        libc.mallopt(M_TRIM_THRESHOLD, 2**31 - 1)
        libc.mallopt(M_ARENA_MAX, 1)  # the heaps of other threads are unmapped regardless


def skip_last_collection() -> None:
    """Searching pandas and its like for cycles as Python exits takes a fifth of a short process."""

    @atexit.register
    def freeze() -> None:
        # PyTorch's Triton would list its objects as leaks, and bury an error's message.
        if "triton" not in sys.modules:
            gc.freeze()


def prepare_for_scoring() -> None:
    """For our own command, before it imports Arrow."""
    keep_freed_memory()
    skip_last_collection()
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")  # shares NumPy's freed memory
    gc.set_threshold(200_000)  # rows are lists, and each 700 would start a search for cycles
