"""Read many corpora into one training part, one held-out part, and the posts for teachers."""

from pathlib import Path

from affront.corpora.parts import write_part
from affront.training.moderation.gathering import for_teachers, gather
from affront.workflow.steps.command import run


def main(
    files: dict[str, list[str]],
    most: int | None,
    out_train: Path,
    out_eval: Path,
    out_english: Path,
) -> None:
    train, held_out = gather({name: list(map(Path, paths)) for name, paths in files.items()}, most)
    write_part(train, out_train)
    write_part(held_out, out_eval)
    write_part(for_teachers(train), out_english)


if __name__ == "__main__":
    run(main)
