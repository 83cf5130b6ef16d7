"""Any corpus in the form of OLID's task A, so that every system and table takes it as it is."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from affront.corpora.corpus import Corpus, label_column
from affront.corpora.meanings import Meaning
from affront.corpora.olid import HARMLESS, OFFENCE, OFFENSIVE
from affront.corpora.splits import set_aside, without_leaks

if TYPE_CHECKING:
    import pandas as pd

OWN_LABEL = "own_label"  # the column that keeps a post's label as its corpus spells it
SPLITS = "train", "dev", "test"


def as_offence(corpus: Corpus) -> Corpus:
    """Its own task becomes NOT against OFF. It has all three splits, or else only test."""
    task = corpus.task
    assert task
    splits = SPLITS if corpus.is_trainable else ("test",)

    def read(*files: Path) -> pd.DataFrame:
        posts = corpus.read(files).rename(columns={label_column(task.name): OWN_LABEL})
        posts = posts[posts[OWN_LABEL].notna()].replace({"split": {"hatecheck-test": "test"}})
        if corpus.is_trainable and "test" not in corpus.splits:
            # The bundled model has trained on every training post, so none can be a test post.
            posts = posts.replace({"split": {"dev": "test"}})
            posts = set_aside(posts, {"test": 10, "dev": 10})
        return without_leaks(posts[posts["split"].isin(splits)])

    labels = {label: OFFENSIVE if label in task.positive else HARMLESS for label in task.labels}
    meanings = {OFFENCE: Meaning(OWN_LABEL, labels)}
    return replace(corpus, reader=read, splits=splits, meanings=meanings, details=(OWN_LABEL,))
