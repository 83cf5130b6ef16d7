"""Fine-tuning the student on all corpora at once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from affront.corpora.hard_posts import HARD_POSTS
from affront.corpora.moderation import LANGUAGES
from affront.heads import Head
from affront.text.normaliser import normalise
from affront.text.quotes import own_words
from affront.training.augmentation import Augmenter, Labelled
from affront.training.moderation import targets
from affront.training.moderation.gathering import ABOUT_GROUPS
from affront.training.moderation.vocabulary import prune
from affront.training.neural.encoder import Encoder
from affront.training.neural.finetuning import FineTuning

TEACHERS = "teachers.json"  # beside the tuned encoder: their names, in the order of its outputs
POOLING = "early"
TRAINING_LENGTH = 96  # tokens: a longer post is cut into passages when it is scored
# Of `posts_per_corpus`, for those whose posts are long, much alike, or soon learned.
SMALLER_SHARES = {
    ABOUT_GROUPS: 0.4,
    "cold": 0.5,
    "davidson2017": 0.3,
    "jigsaw-mt-sample": 0.25,
    "jigsaw-multilingual": 0.25,
    "jigsaw2018": 0.7,
    "offendes": 0.5,
    "offenseval2020-tr": 0.8,
    "told-br": 0.7,
    "toxic-spans": 0.3,
}
ADVERSARIAL = ("dynahate", "hatemoji")  # small and slow to learn, so an epoch has them twice


class Mixture(Augmenter):
    """One epoch's posts, with their targets."""

    templated_share, joined_share, lone_word_share = 0.02, 0.04, 0

    def __init__(
        self, posts: Labelled, heads: Sequence[Head], noise: float, synthetic: bool, rng: Random
    ) -> None:
        self.texts, self.targets = posts
        self.heads, self.noise, self.synthetic, self.rng = heads, noise, synthetic, rng

    def hard_targets(self, labels: Mapping[str, np.ndarray]) -> np.ndarray:
        """A synthetic post's label stands for the teachers' too."""
        first = self.heads[0]
        alike = {
            head.name: labels[first.name] for head in self.heads if head.labels == first.labels
        }
        return super().hard_targets({**labels, **alike})


@dataclass
class Student:
    layers: int
    vocabulary: int  # word pieces
    epochs: int
    posts_per_corpus: int  # in an epoch, at most
    hard_post_repeats: int
    left_out: Sequence[str]  # corpora, to see how it does on sources that it has never met
    learning_rate: float
    layer_decay: float
    batch_size: int
    max_steps: int | None
    noise: float
    lessons: bool

    @property
    def recipe(self) -> FineTuning:
        return FineTuning(
            self.learning_rate,
            self.batch_size,
            TRAINING_LENGTH,
            self.max_steps,
            pooling=POOLING,
            layer_decay=self.layer_decay,
            head_boost=10,
        )

    def examples(
        self, posts: pd.DataFrame, teachers: Mapping[str, pd.DataFrame]
    ) -> tuple[pd.DataFrame, np.ndarray, np.ndarray]:
        """The posts that it may learn from, their own words, and their targets."""
        posts = posts[~posts["corpus"].isin(self.left_out)].reset_index(drop=True)
        texts = own_words(posts["text"].to_numpy(object)).to_numpy(zero_copy_only=False)
        return posts, texts, targets.targets(posts, teachers)

    def tune(
        self,
        pretrained: Path,
        posts: pd.DataFrame,
        teachers: Mapping[str, pd.DataFrame],
        seed: int,
        checkpoint: Path | None,
    ) -> Encoder:
        heads = targets.outputs(list(teachers))
        posts, texts, wanted = self.examples(posts, teachers)
        rng, epochs = Random(seed), []
        for _ in range(self.epochs):
            rows = self.draw(posts["corpus"], targets.toxicity_of(wanted) > 0.5, rng)
            drawn = list(texts[rows]), wanted[rows]
            epochs.append(Mixture(drawn, heads, self.noise, self.lessons, rng).epoch())

        with TemporaryDirectory() as folder:
            prune(
                Encoder(pretrained, POOLING, TRAINING_LENGTH, layers=self.layers),
                normalise(texts).texts().to_pylist(),
                LANGUAGES,
                self.vocabulary,
                Path(folder),
            )
            class_counts = [len(head.labels) for head in heads]
            return self.recipe.run(Path(folder), epochs, class_counts, seed, checkpoint)

    def draw(self, corpora: pd.Series, is_toxic: np.ndarray, rng: Random) -> list[int]:
        """An epoch's rows. A large corpus gives other posts each time, up to half of them toxic."""
        drawn: list[int] = []
        for corpus, rows in corpora.groupby(corpora).indices.items():
            if corpus == HARD_POSTS.name:
                drawn += self.hard_post_repeats * rows.tolist()
                continue
            room = round(self.posts_per_corpus * SMALLER_SHARES.get(str(corpus), 1))
            rarer, commoner = sorted((rows[is_toxic[rows]], rows[~is_toxic[rows]]), key=len)
            some = rng.sample(rarer.tolist(), min(len(rarer), room // 2))
            some += rng.sample(commoner.tolist(), min(len(commoner), room - len(some)))
            drawn += 2 * some if corpus in ADVERSARIAL else some
        return drawn
