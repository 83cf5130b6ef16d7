"""Read HateCheck into a part."""

from pathlib import Path

from affront.data.hatecheck import read_hatecheck
from affront.data.parts import write_part
from affront.steps.command import run


def main(source: Path, out: Path) -> None:
    write_part(read_hatecheck(source), out)


if __name__ == "__main__":
    run(main)
