"""Cache the pooled word vectors of each post in a part."""

from pathlib import Path

import numpy as np

from affront.files import atomic
from affront.papers.ltl_ude.embedding import WordVectors
from affront.workflow.steps.command import run
from affront.workflow.views import read_views


def main(tokens: Path, vectors: Path, out: Path) -> None:
    pooled = WordVectors(vectors).pool(list(read_views("tokens", [tokens])))
    with atomic(out) as draft:
        np.save(draft, pooled)


if __name__ == "__main__":
    run(main)
