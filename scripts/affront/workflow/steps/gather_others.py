"""Gather other corpora's test posts, for the systems that were trained on this one."""

import logging
from pathlib import Path

import pandas as pd

from affront.corpora.corpus import label_column
from affront.corpora.olid import OFFENCE
from affront.corpora.parts import read_parts, write_part
from affront.corpora.splits import canonical
from affront.workflow.steps.command import run

log = logging.getLogger(__name__)

LABEL = label_column(OFFENCE.name)


def main(train: Path, names: list[str], posts: list[Path], out: Path) -> None:
    training = read_parts([train])
    seen, classes = set(training["text"].map(canonical)), set(training[LABEL])
    tests = []
    for name, path in zip(names, posts, strict=True):
        test = read_parts([path]).query("split == 'test'")
        # Classes of a user's own cannot be compared with other ones.
        usable = ~test["text"].map(canonical).isin(seen) & (set(test[LABEL]) <= classes)
        log.info(f"{usable.sum():,} of the {len(test):,} test posts of {name} can be used")
        tests.append(test.loc[usable, ["split", "id", "text", LABEL]].assign(split=f"on-{name}"))
    write_part(pd.concat(tests), out)


if __name__ == "__main__":
    run(main)
