"""Read HateCheck into a part."""

from pathlib import Path

from affront.corpora.hatecheck import read_hatecheck
from affront.corpora.parts import write_part
from affront.workflow.steps.command import run


def main(source: Path, out: Path) -> None:
    write_part(read_hatecheck(source), out)


if __name__ == "__main__":
    run(main)
