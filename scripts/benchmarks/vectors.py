"""Converts a generated file of the fastText crawl vectors' format and size, and reports the cost.

PYTHONPATH=scripts python -m benchmarks.vectors    # needs 8 GB of disk for a few minutes
"""

import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from affront.papers.ltl_ude.embedding import WordVectors
from benchmarks.timing import process

WORDS, SIZE, DISTINCT = 2_000_000, 300, 997


def word(number: int) -> str:
    return str(number).translate(str.maketrans("0123456789", "abcdefghij"))


def main() -> None:
    values = np.random.default_rng(0).normal(0, 0.3, (DISTINCT, SIZE)).round(4)
    rows = [" ".join(f"{value:.4f}" for value in row) for row in values]
    with TemporaryDirectory(dir=".") as scratch:
        source, converted = (
            Path(scratch, "crawl.vec.zip").absolute(),
            Path(scratch, "vectors").absolute(),
        )
        with (
            zipfile.ZipFile(source, "w") as archive,
            archive.open("crawl.vec", "w", force_zip64=True) as file,
        ):
            file.write(f"{WORDS} {SIZE}\n".encode())
            file.writelines(f"{word(n)} {rows[n % DISTINCT]} \n".encode() for n in range(WORDS))
        step = (
            "-m",
            "affront.workflow.steps.convert_vectors",
            "--source",
            source,
            "--out",
            converted,
        )
        cost = process(*step, cwd=Path(scratch))()
        last = WordVectors(converted).pool([[word(WORDS - 1)]])["sum"][0]
        assert np.allclose(last, values[(WORDS - 1) % DISTINCT])
    print(
        f"{WORDS:,} vectors converted in {cost.seconds:.0f} s, with a peak of {cost.peak_mb:.0f} MB"
    )


if __name__ == "__main__":
    main()
