"""What made a result: the commit, the libraries and the hardware."""

import os
import platform
import subprocess
import sys
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from resource import struct_rusage

LIBRARIES = {"sklearn": "scikit-learn"} | {
    name: name for name in ("numpy", "pandas", "torch", "transformers", "onnxruntime")
}


@cache
def commit() -> str:
    """The checkout's commit, or for an installed package its version."""
    package = Path(__file__).parent

    def git(*arguments: str) -> str:
        command = ["git", "-C", str(package), *arguments]
        return subprocess.check_output(command, text=True, stderr=subprocess.DEVNULL).strip()

    try:
        git("ls-files", "--error-unmatch", __file__)  # an install may lie inside another repository
        edited = git("status", "--porcelain", "--untracked-files=no", "--", ".")
        return git("rev-parse", "--short=10", "HEAD") + ("+edits" if edited else "")
    except OSError, subprocess.CalledProcessError:
        found = next(iter(metadata.distributions(name="affront")), None)
        return f"affront {found.version}" if found else "unknown"


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def job_threads() -> int:
    """The threads that Snakemake or the user allows, else one for each core."""
    return int(os.environ.get("OMP_NUM_THREADS", "").partition(",")[0] or usable_cores())


def peak_megabytes(usage: struct_rusage) -> float:
    return usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def cpu_fact(name: str) -> str:
    """An entry of Linux's /proc/cpuinfo; empty on other systems."""
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    return next((line.partition(": ")[2] for line in lines if line.startswith(name)), "")


def provenance() -> dict[str, Any]:
    torch = sys.modules.get("torch")
    return {
        "commit": commit(),
        "versions": {"python": platform.python_version()}
        | {name: metadata.version(name) for key, name in LIBRARIES.items() if key in sys.modules},
        "processor": cpu_fact("model name") or platform.processor() or platform.machine(),
        "gpu": torch.cuda.get_device_name()
        if torch and torch.cuda.max_memory_allocated()
        else None,
        "threads": job_threads(),
    }
