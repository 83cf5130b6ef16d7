"""Convert a word2vec, GloVe or fastText file for memory-mapping."""

from pathlib import Path

from affront.data.word2vec import convert
from affront.files import atomic
from affront.steps.command import run


def main(source: Path, out: Path) -> None:
    with atomic(out) as draft:
        convert(source, draft)


if __name__ == "__main__":
    run(main)
