"""Read a public corpus into parts: its training posts, if they are wanted, and all the others."""

from pathlib import Path

from affront.corpora.offence import as_offence
from affront.corpora.parts import write_split
from affront.corpora.registry import CORPORA
from affront.workflow.steps.command import run


def main(
    corpus: str, as_task_a: bool, sources: list[Path], out_train: list[Path], out_eval: Path
) -> None:
    row = as_offence(CORPORA[corpus]) if as_task_a else CORPORA[corpus]
    write_split(row.read(sources), out_train, out_eval)


if __name__ == "__main__":
    run(main)
