"""The threads, memory, time and GPU that scoring one file needs, from its size and the model."""

from collections.abc import Sequence
from pathlib import Path

from affront.models.manifest import Recipe
from affront.tables.formats import format_of, is_compressed
from affront.workflow.machine import Needs

ON_ENCODERS = ("transformer", "joint", "toxic_bert")  # PyTorch, which can use a GPU

# For each class of model: the threads that it can use, its memory in MB, and the bytes of posts
# that one core scores in a second, rounded down from docs/speed.md.
COSTS = {
    "linear": (4, 2500, 2_000_000),
    **dict.fromkeys(("compact", "moderator", "shipped", "head"), (8, 2500, 30_000)),
    **dict.fromkeys(ON_ENCODERS, (8, 8000, 1000)),
}
OTHER_COSTS = (1, 4000, 10_000)

COMPRESSION_RATIO = 5  # a guess, also for the compression inside a workbook or Parquet
HELD_WHOLE = {"json": 15, "xlsx": 15}  # bytes of memory for each unpacked byte
MOST_HELD_MB = 8000  # larger JSON is likely an array or lines, which are read in batches
SECONDS_PER_THREAD = 60  # a smaller job would leave another thread idle
START_MINUTES = 10
TIME_MARGIN = 3


def unpacked_size(file: Path) -> int:
    is_packed = is_compressed(file) or format_of(file) in ("xlsx", "parquet")
    size = file.stat().st_size if file.exists() else 0
    return size * (COMPRESSION_RATIO if is_packed else 1)


def needs(file: Path, recipes: Sequence[Recipe]) -> Needs:
    """The time is that on a CPU. `recipes` are the model's and its members'."""
    size = unpacked_size(file)
    models = [recipe.model for recipe in recipes if not recipe.members]
    costs = [COSTS.get(model, OTHER_COSTS) for model in models] or [OTHER_COSTS]
    most_threads, memories, speeds = zip(*costs, strict=True)
    core_seconds = sum(size / speed for speed in speeds)
    threads = min(max(most_threads), 1 + int(core_seconds / SECONDS_PER_THREAD))
    held_mb = min(MOST_HELD_MB, size * HELD_WHOLE.get(format_of(file), 0) // 10**6)
    return Needs(
        threads=threads,
        mem_mb=max(memories) + held_mb,
        minutes=START_MINUTES + int(TIME_MARGIN * core_seconds / threads / 60),
        gpus=int(any(model in ON_ENCODERS for model in models)),
    )
