"""What this machine has, and what each kind of job asks of it or of a cluster."""

import os
import platform
import shutil
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import psutil

# By controller. Version 2 of cgroups has only one, with no name.
MEMORY_LIMIT_FILES = {"": "memory.max", "memory": "memory.limit_in_bytes"}


@dataclass(frozen=True)
class Needs:
    threads: int
    mem_mb: int
    minutes: int
    gpus: int = 0


# Peak memory and time on OLID, on 2 cores without bf16, with room to spare (docs/clusters.md).
NEEDS = {
    "small": Needs(1, 1000, 10),
    "light": Needs(1, 2500, 15),
    "kernel": Needs(1, 2500, 30),
    "embed": Needs(1, 4000, 30),
    "encode": Needs(8, 2500, 30),
    "recurrent": Needs(1, 2500, 90),
    "finetune": Needs(8, 10000, 480, gpus=1),
}


@cache
def cores() -> int:
    import joblib  # slow to import; it knows of affinity and of a container's quota

    return joblib.cpu_count()


@cache
def memory_mb(root: Path = Path("/")) -> int:
    """The machine's memory, or less if a cgroup that we are in says so, as a container's does."""
    limits = [psutil.virtual_memory().total]
    membership = root / "proc/self/cgroup"
    for line in membership.read_text().splitlines() if membership.exists() else []:
        _, controller, path = line.split(":", 2)
        if name := MEMORY_LIMIT_FILES.get(controller):
            group = Path(path.lstrip("/"))
            files = (
                root / "sys/fs/cgroup" / controller / g / name for g in (group, *group.parents)
            )
            values = (file.read_text().strip() for file in files if file.exists())
            limits += [int(value) for value in values if value != "max"]
    return min(limits) // 2**20


@cache
def gpu_count(device: str) -> int:
    """The GPUs that jobs may use under this `device` setting, found without importing torch."""
    if device == "cpu":
        return 0
    if device == "mps" or (platform.system(), platform.machine()) == ("Darwin", "arm64"):
        return 1
    return max(nvidia_cards(), int(device == "cuda"))


def nvidia_cards() -> int:
    if (visible := os.environ.get("CUDA_VISIBLE_DEVICES")) is not None:
        return len([name for name in visible.split(",") if name not in ("", "-1")])
    if not shutil.which("nvidia-smi"):
        return 0
    listing = subprocess.run(["nvidia-smi", "-L"], capture_output=True, text=True, check=False)
    return sum(line.startswith("GPU ") for line in listing.stdout.splitlines())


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
