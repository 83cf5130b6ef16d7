"""A user's labelled files in the form of a corpus: one task, and train, dev and test splits."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from affront.corpora.corpus import label_column
from affront.corpora.offence import OWN_LABEL
from affront.corpora.olid import HARMLESS, OFFENCE, OFFENSIVE
from affront.training.labelled_posts import read_labelled
from affront.training.labels import needs_positive
from affront.training.options import Layout
from affront.training.splitting import assign_folds

FOLDS = 10
FOLDS_OF = {"dev": [1], "test": [2, 3]}  # where the files bring no such split


def read_own_corpus(
    files: Sequence[Path], test: Sequence[Path], layout: Layout, binary: bool
) -> tuple[pd.DataFrame, list[str]]:
    """The posts, and remarks. Unless `binary`, classes with no positive one stay as they are."""
    labelled = read_labelled(files, layout, test or None)
    (head,) = labelled.facts.heads
    posts = labelled.posts[~labelled.of("unlabelled")]
    labels = posts[label_column(head.name)]
    if binary and not head.positive:
        raise needs_positive(head.labels, layout.labels[0])

    splits, train = posts["split"].copy(), posts[posts["split"] == "train"]
    if missing := FOLDS_OF.keys() - set(splits):
        groups = train["group"].astype(int).to_numpy()
        folds = assign_folds(labels[train.index].to_frame(), groups, FOLDS)
        for split in missing:
            splits[train.index[np.isin(folds, FOLDS_OF[split])]] = split

    offence = labels.isin(head.positive).map({True: OFFENSIVE, False: HARMLESS})
    columns = {OWN_LABEL: labels, label_column(OFFENCE.name): offence if head.positive else labels}
    corpus = posts[["split", "id", "text"]].assign(split=splits, **columns)
    return corpus, labelled.facts.remarks
