"""Convert a word2vec, GloVe or fastText file for memory-mapping."""

from pathlib import Path

from affront.papers.ltl_ude.word2vec import convert
from affront.workflow.steps.command import run


def main(source: Path, out: Path) -> None:
    convert(source, out)


if __name__ == "__main__":
    run(main)
