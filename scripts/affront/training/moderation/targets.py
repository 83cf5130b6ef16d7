"""What the student should say of each post, from its labels and from its teachers.

Toxicity has one output for the labels and one for each teacher. They are blended after training,
since the mean of unlike models does best on posts from a new source.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from msgspec.structs import replace

from affront.corpora.corpus import label_column
from affront.corpora.moderation import CATEGORIES, NO, SELF_HARM, SEVERE, THREAT, TOXICITY
from affront.corpora.olid import OFFENCE, OFFENSIVE, TARGET, TYPE
from affront.heads import Head
from affront.models.base import one_hot
from affront.training.augmentation import HARMLESS, relevance, soft_label_column
from affront.training.moderation.gathering import TASK

# A corpus of hate may pass a post that is toxic. Its target is this share of the teacher's.
NOT_HATEFUL_SHARE = 0.3
TYPICAL_TOXICITY = 0.4  # of such a post, where no teacher reads it
RARE = THREAT, SELF_HARM, SEVERE

# The weight of a target, where a label has 1.
TAUGHT = 0.5
ASSUMED = 0.1  # that a harmless post is in no category, and any other in no rare one
FOREIGN_NO = 0.2  # with few positives beside them, these would teach that only English threatens
SIDE_TASK = 0.5  # OLID's type and target


def outputs(teachers: Sequence[str]) -> list[Head]:
    return [OFFENCE, *(replace(OFFENCE, name=name) for name in teachers), TYPE, TARGET, *CATEGORIES]


def targets(posts: pd.DataFrame, teachers: Mapping[str, pd.DataFrame]) -> np.ndarray:
    """The outputs side by side. Each one's targets add up to its weight: 0 where it is unknown.

    The first teacher labels every English post, for all of OLID's tasks.
    """
    taught = [
        labels.set_index("text").reindex(posts["text"]).set_axis(posts.index)
        for labels in teachers.values()
    ]
    opinions = [labels[soft_label_column(OFFENCE.name, OFFENSIVE)] for labels in taught]
    toxicity = labelled(posts, TOXICITY)
    not_hateful = NOT_HATEFUL_SHARE * opinions[0].fillna(TYPICAL_TOXICITY)
    toxicity = toxicity.fillna(not_hateful.where(posts[TASK] == NO)).fillna(opinions[0])
    # Where the teachers read nothing, their outputs learn the label.
    opinions = [opinion.fillna(toxicity.where(opinions[0].isna())) for opinion in opinions]
    return np.hstack(
        [
            *(two_sided(values, 1) for values in (toxicity, *opinions)),
            *(side_task(posts, head, taught[0], opinions[0]) for head in (TYPE, TARGET)),
            *(category(posts, head, taught[-1], toxicity) for head in CATEGORIES),
        ]
    ).astype(np.float32)


def toxicity_of(wanted: np.ndarray) -> np.ndarray:
    """From what `targets` gives."""
    return wanted[:, OFFENCE.labels.index(OFFENSIVE)]


def categories_of(wanted: np.ndarray) -> np.ndarray:
    """Likewise, the weight on each category's "yes". They are the last outputs."""
    return wanted[:, 1 - 2 * len(CATEGORIES) :: 2]


def labelled(posts: pd.DataFrame, head: Head) -> pd.Series:
    labels = posts[label_column(head.name)]
    return labels.isin(head.positive).astype(float).where(labels.notna())


def two_sided(probabilities: pd.Series, weights: float | np.ndarray) -> np.ndarray:
    return np.nan_to_num(np.array([1 - probabilities, probabilities]) * weights).T


def side_task(
    posts: pd.DataFrame, head: Head, taught: pd.DataFrame, toxicity: pd.Series
) -> np.ndarray:
    soft = taught[[soft_label_column(head.name, label) for label in head.labels]].to_numpy()
    hard = one_hot(posts[label_column(head.name)].to_numpy(object, na_value=None), head.labels)
    return SIDE_TASK * (np.nan_to_num(soft * relevance(toxicity.to_numpy())) + hard)


def category(
    posts: pd.DataFrame, head: Head, taught: pd.DataFrame, toxicity: pd.Series
) -> np.ndarray:
    """A label if there is one, else the last teacher's opinion, else an assumption."""
    label = labelled(posts, head)
    opinion = taught.get(soft_label_column(head.name, *head.positive), label)
    assumed = pd.Series(0.0, posts.index).where((toxicity < HARMLESS) | (head in RARE))
    is_foreign_no = (label == 0) & (posts["language"] != "en") & posts["kind"].isna()
    weights = np.select(
        [is_foreign_no, label.notna(), opinion.notna()], [FOREIGN_NO, 1, TAUGHT], ASSUMED
    )
    return two_sided(label.fillna(opinion).fillna(assumed), weights)
