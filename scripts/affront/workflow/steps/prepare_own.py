"""Read a user's labelled files into parts."""

from pathlib import Path

from affront.training.labelled_posts import read_labelled
from affront.training.options import Layout
from affront.workflow.steps.command import run


def main(
    layout: Layout,
    files: list[Path],
    test: list[Path],
    out_train: Path,
    out_eval: Path,
    out_facts: Path,
) -> None:
    read_labelled(files, layout, test or None).write(out_train, out_eval, out_facts)


if __name__ == "__main__":
    run(main)
