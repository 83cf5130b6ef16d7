"""All corpora as one table, with nothing to train on that any of them holds out."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

import pandas as pd

from affront.corpora.corpus import label_column
from affront.corpora.hard_posts import HARD_POSTS
from affront.corpora.hatecheck import HATECHECK
from affront.corpora.moderation import HEADS, NO, YES
from affront.corpora.olid import OLID, TARGET, TYPE
from affront.corpora.registry import CORPORA
from affront.training.duplicates import content_keys
from affront.training.synthetic import draw_about_groups

TASK = "label_task"  # the answer to the publisher's own question, which a corpus is measured on
ABOUT_GROUPS = "group-sentences"
SENTENCES_ABOUT_GROUPS = 1.5  # for each of OLID's training posts
SHORT = 200  # characters
KNOWN_TO_TOXIC_BERT = "jigsaw2018"


def read_corpus(name: str, files: Sequence[Path]) -> pd.DataFrame:
    corpus = CORPORA[name]
    posts = corpus.read_for_moderation(files).assign(corpus=name)
    if task := corpus.task:
        answers = {label: YES if label in task.positive else NO for label in task.labels}
        posts[TASK] = posts[label_column(task.name)].map(answers)
    labels = [label_column(head.name) for head in (*HEADS, TYPE, TARGET)]
    return posts.filter(
        ["corpus", "split", "id", "language", "text", TASK, *labels, *corpus.details]
    )


def sampled(posts: pd.DataFrame, most: int | None, whole: Collection[str] = ()) -> pd.DataFrame:
    """At most so many posts of each corpus, split and language."""
    places = (
        posts.sample(frac=1, random_state=0).groupby(["corpus", "split", "language"]).cumcount()
    )
    return posts[(places.reindex(posts.index) < (most or len(posts))) | posts["corpus"].isin(whole)]


def gather(
    files: Mapping[str, Sequence[Path]], most: int | None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The training posts, and all the others."""
    posts = pd.concat([read_corpus(*corpus) for corpus in files.items()], ignore_index=True)
    posts = sampled(posts, most)
    train, held_out = posts[posts["split"] == "train"], posts[posts["split"] != "train"]
    count = round(SENTENCES_ABOUT_GROUPS * (train["corpus"] == OLID.name).sum())
    sentences = draw_about_groups(count, posts.loc[posts["corpus"] == HATECHECK.name, "text"])
    about_groups = sentences.to_frame("text").assign(
        corpus=ABOUT_GROUPS, split="train", id=sentences.index.astype(str), language="en"
    )
    train = pd.concat([train, about_groups], ignore_index=True)
    keys = content_keys(train["text"])
    is_new = ~keys.isin(content_keys(held_out["text"])) & (keys != "")
    return train[is_new & ~train.assign(key=keys).duplicated(["corpus", "key"])], held_out


def for_teachers(train: pd.DataFrame) -> pd.DataFrame:
    """The teachers read only English, and get the hard posts wrong.

    toxic-bert labels only the first of these: short ones, of corpora that it has not seen.
    """
    posts = train[(train["language"] == "en") & (train["corpus"] != HARD_POSTS.name)]
    posts = posts.drop_duplicates("text").sample(frac=1, random_state=0)
    later = (posts["text"].str.len() > SHORT) | posts["corpus"].isin(
        [KNOWN_TO_TOXIC_BERT, ABOUT_GROUPS]
    )
    return pd.concat([posts[~later], posts[later]])[["split", "id", "text"]]
