"""Posts to time on: public tweets that nothing was tuned to, of OLID's length."""

import csv
from pathlib import Path
from random import Random

from affront.corpora.assets import download_settings
from affront.corpora.download import fetch_file
from affront.corpora.tweets import TWEETEVAL
from affront.workflow.datasets import DOWNLOADS

(SOURCE,) = TWEETEVAL.source.paths
CHARACTERS = 126  # the mean in OLID
LONG = 12_000  # some 2,000 words


def downloaded(name: str) -> Path:
    path = Path(DOWNLOADS, name)
    if not path.exists():
        fetch_file(**download_settings(name), out=path)
    return path


def write_posts(path: Path, count: int, long_share: float = 0) -> Path:
    """Distinct posts, each made of random tweets and cut to a length around the mean."""
    rng, source = Random(count), downloaded(SOURCE).read_text(encoding="utf-8").strip().split("\n")
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "text"])
        for number in range(count):
            characters = LONG if long_share and rng.random() < long_share else CHARACTERS
            length = rng.randint(characters // 5, characters * 9 // 5)
            text = " ".join(rng.choices(source, k=2 + length // 50))[:length]
            writer.writerow([number, f"{text.rpartition(' ')[0]} {number % 1000}"])
    return path
