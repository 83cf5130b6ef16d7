"""Convert a word2vec, GloVe or fastText file for memory-mapping."""

from pathlib import Path

from affront.files import atomic
from affront.papers.ltl_ude.word2vec import convert
from affront.workflow.steps.command import run


def main(source: Path, out: Path) -> None:
    with atomic(out) as draft:
        convert(source, draft)


if __name__ == "__main__":
    run(main)
