"""Convert a word2vec, GloVe or fastText file for memory-mapping."""

from pathlib import Path

from affront.workflow.steps.command import run


def main(source: Path, out: Path) -> None:
    from affront.papers.ltl_ude.word2vec import convert  # here, so a lacking gensim is one line

    convert(source, out)


if __name__ == "__main__":
    run(main)
