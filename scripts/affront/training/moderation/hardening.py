"""A short last round of tuning, against two faults that the corpora leave in the student.

It lets harmless text outweigh an insult, and takes a mention of an identity for an attack.
"""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
import pandas as pd

from affront.corpora.moderation import CATEGORIES, NO, NOT
from affront.training.augmentation import HARMLESS, OFFENSIVE, SHORT, Labelled
from affront.training.moderation import targets
from affront.training.moderation.student import Mixture, Student
from affront.training.neural.encoder import Encoder

SHARE_OF_POSTS = 0.03  # of `posts_per_corpus`
SHARE_OF_RATE = 0.3
DILUTED_SHARE = 0.55  # of the posts that are drawn
PASSAGE_BYTES, PASSAGE_TOKENS = 380, 128


class Templated(Mixture):
    templated_share, joined_share = 0.2, 0

    def hard_targets(self, labels: Mapping[str, np.ndarray]) -> np.ndarray:
        """A harmless synthetic post is in no category."""
        none = np.where(labels[self.heads[0].name] == NOT, NO, np.array(None))
        return super().hard_targets({**labels, **{head.name: none for head in CATEGORIES}})


def diluted(posts: Labelled, languages: np.ndarray, count: int, rng: Random) -> Labelled:
    """Short posts, each set among harmless ones of its language. It keeps its own targets."""
    texts, wanted = posts
    is_short = np.array([len(text) <= SHORT for text in texts])
    worst = np.maximum(targets.toxicity_of(wanted), targets.categories_of(wanted).max(axis=1))
    harmless = {
        name: np.flatnonzero((worst < HARMLESS) & (languages == name)).tolist()
        for name in set(languages)
    }
    has_filler = np.isin(languages, [name for name, rows in harmless.items() if len(rows)])
    cores = np.flatnonzero(is_short & has_filler & ((worst < HARMLESS) | (worst > OFFENSIVE)))
    rows, joined = rng.choices(cores.tolist(), k=count if len(cores) else 0), []
    for row in rows:
        parts = [texts[row]]
        for other in rng.choices(harmless[languages[row]], k=rng.randint(2, 6)):
            if len(" ".join([*parts, texts[other]]).encode()) <= PASSAGE_BYTES:
                parts.append(texts[other])
        joined.append(" ".join(rng.sample(parts, len(parts))))
    return joined, wanted[rows]


def harden(
    encoder: Encoder,
    student: Student,
    posts: pd.DataFrame,
    teachers: Mapping[str, pd.DataFrame],
    seed: int,
    checkpoint: Path | None,
) -> None:
    rng, heads = Random(seed), targets.outputs(list(teachers))
    posts, texts, wanted = student.examples(posts, teachers)
    fewer = max(2, round(SHARE_OF_POSTS * student.posts_per_corpus))
    brief = replace(student, posts_per_corpus=fewer, hard_post_repeats=1)
    rows = brief.draw(posts["corpus"], targets.toxicity_of(wanted) > 0.5, rng)
    drawn, count = (list(texts[rows]), wanted[rows]), round(DILUTED_SHARE * len(rows))
    more = diluted(drawn, posts["language"].to_numpy(object)[rows], count, rng)
    both = drawn[0] + more[0], np.vstack([drawn[1], more[1]])
    epoch = Templated(both, heads, student.noise, student.lessons, rng).epoch()
    encoder.max_length = PASSAGE_TOKENS
    recipe = replace(student.recipe, learning_rate=SHARE_OF_RATE * student.learning_rate)
    recipe.tune(encoder, [epoch], [len(head.labels) for head in heads], seed, checkpoint)
