"""Read a public corpus into parts: its training posts, if they are wanted, and all the others."""

from pathlib import Path

from affront.corpora.parts import write_part
from affront.corpora.registry import CORPORA
from affront.workflow.steps.command import run


def main(corpus: str, sources: list[Path], out_train: list[Path], out_eval: Path) -> None:
    posts = CORPORA[corpus].read(sources)
    for path in out_train:
        write_part(posts[posts["split"] == "train"], path)
    write_part(posts[posts["split"] != "train"], out_eval)


if __name__ == "__main__":
    run(main)
