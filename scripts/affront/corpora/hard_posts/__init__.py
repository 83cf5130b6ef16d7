"""Model-written, model-labelled posts of kinds that no public corpus teaches. They ship here."""

from pathlib import Path
from typing import TYPE_CHECKING

from affront.corpora.assets import Source
from affront.corpora.corpus import Corpus, read_table, stacked
from affront.corpora.meanings import Meaning, Share, as_they_are
from affront.corpora.moderation import CATEGORIES, LANGUAGES, TOXICITY
from affront.corpora.splits import set_aside

if TYPE_CHECKING:
    import pandas as pd

DATA_FILES = ("train.tsv", "test.tsv", "train-everyday.tsv", "train-languages.tsv")


def read_hard_posts() -> pd.DataFrame:
    """The posts of one contrast group share their wording, so they stay in one split."""
    files = (Path(__file__).with_name(name) for name in DATA_FILES)
    posts = stacked(*(read_table(file).assign(split=file.stem.split("-")[0]) for file in files))
    posts["text"] = posts["text"].str.replace("\\n", "\n")
    posts = posts.join(posts["categories"].str.get_dummies(","))
    return set_aside(posts, {"dev": 15}, by="group")


HARD_POSTS = Corpus(
    "hard-posts",
    "affront's model-written posts",
    "Written by a model",
    Source(()),
    read_hard_posts,
    splits=("train", "dev", "test"),
    meanings={TOXICITY: Meaning("label", as_they_are(TOXICITY))}
    | {head: Share(head.name) for head in CATEGORIES},
    languages=LANGUAGES,
    details=("kind", "group"),
)
