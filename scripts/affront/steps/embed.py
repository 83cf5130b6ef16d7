"""Cache the pooled word vectors of each post in a part."""

from pathlib import Path

import numpy as np

from affront.data.views import read_view
from affront.files import atomic
from affront.models.embedding import WordVectors
from affront.steps.command import run


def main(tokens: Path, vectors: Path, out: Path) -> None:
    pooled = WordVectors(vectors).pool(list(read_view("tokens", tokens)))
    with atomic(out) as draft:
        np.save(draft, pooled)


if __name__ == "__main__":
    run(main)
