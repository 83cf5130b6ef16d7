"""What this machine has, and what each kind of job asks of it or of a cluster."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path


@dataclass(frozen=True)
class Needs:
    threads: int
    mem_mb: int
    minutes: int


# Peak memory and time on OLID, on 2 cores without bf16, with room to spare (docs/clusters.md).
NEEDS = {
    "small": Needs(1, 1000, 10),
    "light": Needs(1, 2500, 15),
    "kernel": Needs(1, 2500, 30),
    "embed": Needs(1, 4000, 30),
    "encode": Needs(8, 2500, 30),
    "recurrent": Needs(1, 2500, 90),
    "finetune": Needs(8, 10000, 480),
}


@cache
def gpu_count() -> int:
    if (visible := os.environ.get("CUDA_VISIBLE_DEVICES")) is not None:
        return len([name for name in visible.split(",") if name not in ("", "-1")])
    if not shutil.which("nvidia-smi"):
        return 0
    listing = subprocess.run(["nvidia-smi", "-L"], capture_output=True, text=True, check=False)
    return sum(line.startswith("GPU ") for line in listing.stdout.splitlines())


def memory_mb() -> int:
    return os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") // 2**20


def keep_records_with_results() -> None:
    """Move Snakemake's record of what made each file from .snakemake/ into results/.

    Without that record Snakemake takes every existing result for current, whatever has changed.
    """
    for name in ("metadata", "incomplete"):
        records, link = Path("results/.records", name), Path(".snakemake", name)
        records.mkdir(parents=True, exist_ok=True)
        if not link.is_symlink():
            if link.is_dir():
                shutil.copytree(link, records, dirs_exist_ok=True)
                shutil.rmtree(link)
            link.parent.mkdir(exist_ok=True)
            link.symlink_to(".." / records)
