"""Tweets that only a teacher labels: their own labels are not used."""

from pathlib import Path
from typing import TYPE_CHECKING

from affront.corpora.assets import Source
from affront.corpora.corpus import Corpus, read_table, stacked

if TYPE_CHECKING:
    import pandas as pd


def read_hasoc(*paths: Path) -> "pd.DataFrame":
    tables = (read_table(path, quoted=True)[["text"]] for path in paths)
    return stacked(*tables).assign(split="train")


def read_tweeteval(path: Path) -> "pd.DataFrame":
    import pandas as pd

    lines = path.read_text(encoding="utf-8").split("\n")
    return stacked(pd.DataFrame({"text": lines})).assign(split="train")


HASOC = Corpus(
    "hasoc2019",
    "HASOC (Mandl et al. 2019)",
    Source(
        ("hasoc2019/english_dataset.tsv", "hasoc2019/english_data.tsv"), sample="unlabelled/*.tsv"
    ),
    read_hasoc,
    splits=("train",),
)
TWEETEVAL = Corpus(
    "tweeteval-emoji",
    "TweetEval (Barbieri et al. 2020)",
    Source(("tweeteval-emoji/train_text.txt",), sample="unlabelled/*.txt"),
    read_tweeteval,
    splits=("train",),
)
