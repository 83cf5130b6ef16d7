"""Read a user's labelled files into the parts of a corpus."""

import logging
from pathlib import Path

from affront.corpora.parts import write_split
from affront.training.options import Layout
from affront.training.own_corpus import read_own_corpus
from affront.workflow.steps.command import run, show_warnings

log = logging.getLogger("affront")


def main(
    layout: Layout,
    binary: bool,
    files: list[Path],
    test: list[Path],
    out_train: Path,
    out_eval: Path,
) -> None:
    posts, remarks = read_own_corpus(files, test, layout, binary)
    for remark in remarks:
        log.warning(remark)
    write_split(posts, [out_train], out_eval)


if __name__ == "__main__":
    show_warnings()
    run(main)
