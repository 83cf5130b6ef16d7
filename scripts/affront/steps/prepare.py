"""Read a published data set into a training part and an evaluation part."""

from pathlib import Path

from affront.data.olid import read_olid
from affront.data.parts import write_part
from affront.steps.command import run


def main(sources: list[Path], out_train: Path, out_eval: Path) -> None:
    posts = read_olid(*sources)
    write_part(posts[posts["split"] == "train"], out_train)
    write_part(posts[posts["split"] != "train"], out_eval)


if __name__ == "__main__":
    run(main)
