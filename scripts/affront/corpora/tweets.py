"""Tweets for a teacher to label. HASOC has labels of its own too."""

from pathlib import Path
from typing import TYPE_CHECKING

from affront.corpora.assets import Source
from affront.corpora.corpus import Corpus, read_table, stacked
from affront.corpora.meanings import Meaning, by_label
from affront.corpora.moderation import CLEAN, INSULT, NO, PROFANITY, TOXIC, YES, yes_or_no
from affront.corpora.splits import DEV, set_aside

if TYPE_CHECKING:
    import pandas as pd


def read_hasoc(*paths: Path) -> pd.DataFrame:
    columns = ["text", "task_1", "task_2"]  # the demo's sample has no labels
    tables = (read_table(path, quoted=True).reindex(columns=columns) for path in paths)
    return set_aside(stacked(*tables).assign(split="train"), DEV)


def read_tweeteval(path: Path) -> pd.DataFrame:
    import pandas as pd

    lines = path.read_text(encoding="utf-8").split("\n")
    return stacked(pd.DataFrame({"text": lines})).assign(split="train")


HASOC = Corpus(
    "hasoc2019",
    "HASOC (Mandl et al. 2019)",
    "Twitter, Facebook",
    Source(
        ("hasoc2019/english_dataset.tsv", "hasoc2019/english_data.tsv"), sample="unlabelled/*.tsv"
    ),
    read_hasoc,
    splits=("train", "dev"),
    meanings={yes_or_no("hasoc2019"): Meaning("task_1", {"HOF": YES, "NOT": NO})},
    implies=by_label(
        "task_2",
        {
            "HATE": TOXIC,  # it takes in political opinions, so is no attack on identity as such
            "OFFN": TOXIC | {INSULT: YES},
            "PRFN": TOXIC | {PROFANITY: YES},
            "NONE": CLEAN,
        },
    ),
)
TWEETEVAL = Corpus(
    "tweeteval-emoji",
    "TweetEval (Barbieri et al. 2020)",
    "Twitter",
    Source(("tweeteval-emoji/train_text.txt",), sample="unlabelled/*.txt"),
    read_tweeteval,
    splits=("train",),
)
