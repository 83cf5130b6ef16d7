"""Make one fold of a user's data set into a data set of its own."""

from pathlib import Path

from affront.corpora.parts import read_parts, write_part
from affront.workflow.steps.command import run
from affront.workflow.views import PLACE


def main(fold: str, posts: Path, out_train: Path, out_eval: Path) -> None:
    rows = read_parts([posts])
    rows[PLACE] = rows.index
    held = rows["fold"] == int(fold)
    write_part(rows[~held], out_train)
    write_part(rows[held].assign(split="oof"), out_eval)


if __name__ == "__main__":
    run(main)
