"""What our own models train on: labels, a teacher's soft labels, lessons, and noisy copies."""

import re
from collections.abc import Mapping, Sequence
from random import Random

import numpy as np
import pandas as pd

from affront.models.base import Examples, Job, one_hot
from affront.text.noise import DISGUISES, disguise, jam
from affront.text.normaliser import normalise
from affront.training.synthetic import draw_lessons

LESSON_SHARE = 0.08
JOINED_SHARE = 0.06
LONE_WORD_SHARE = 0.03
HARMLESS = 0.15  # a post whose target for OFF is below this
SHORT = 140  # characters: two such posts joined are still one passage


class Curriculum:
    def __init__(
        self,
        examples: Examples,
        job: Job,
        classes: Mapping[str, Sequence[str]],
        noise: float,
        lessons: bool,
    ) -> None:
        self.classes, self.noise = classes, noise
        self.lessons = lessons and "a" in classes  # they are labelled as OLID is
        self.rng = Random(job.seed)
        self.texts = list(examples.posts)
        self.targets = self.hard_targets(examples.levels)
        for path in job.files.get("soft_labels", []):
            self.add_soft_labels(pd.read_parquet(path))

    def hard_targets(self, levels: Mapping[str, np.ndarray]) -> np.ndarray:
        return np.hstack([one_hot(levels[task], classes) for task, classes in self.classes.items()])

    def add_soft_labels(self, taught: pd.DataFrame) -> None:
        """A labelled post's targets are half its labels and half the teacher's."""
        taught = taught.set_index("text")
        # Type and target say little of a harmless post, so they count for less there.
        relevance = 0.1 + 0.9 * taught["a_OFF"].to_numpy()[:, None]
        soft = np.hstack(
            [
                taught[[f"{task}_{label}" for label in classes]] * (1 if task == "a" else relevance)
                for task, classes in self.classes.items()
            ]
        ).astype(np.float32)
        rows = taught.index.get_indexer(self.texts)
        self.targets[rows >= 0] = (self.targets[rows >= 0] + soft[rows[rows >= 0]]) / 2
        unlabelled = ~taught.index.isin(self.texts)
        self.texts += list(taught.index[unlabelled])
        self.targets = np.vstack([self.targets, soft[unlabelled]])

    def epoch(self) -> tuple[list[str], np.ndarray]:
        """Normalised texts and their targets. Each call draws new lessons and new noise."""
        texts, targets = list(self.texts), [self.targets]
        if self.lessons:
            drawn = self.drawn_lessons(), self.joined_posts(), self.lone_words()
            for more_texts, more_targets in drawn:
                texts += more_texts
                targets.append(more_targets)
        noisy = [self.add_noise(text) if self.rng.random() < self.noise else text for text in texts]
        return normalise(noisy).texts().to_pylist(), np.vstack(targets)

    def drawn_lessons(self) -> tuple[list[str], np.ndarray]:
        texts, labels = draw_lessons(round(LESSON_SHARE * len(self.texts)), self.rng)
        return texts, self.hard_targets(
            dict(zip("abc", np.array(labels, dtype=object).T, strict=True))
        )

    def joined_posts(self) -> tuple[list[str], np.ndarray]:
        """A harmless post beside another keeps the other's labels: kind words dilute no insult."""
        short = [row for row, text in enumerate(self.texts) if len(text) <= SHORT]
        harmless = [row for row in short if self.targets[row, 1] < HARMLESS]
        clear = harmless[: len(short) // 8] + [row for row in short if self.targets[row, 1] > 0.7]
        count = round(JOINED_SHARE * len(self.texts)) if harmless else 0  # a teacher may be unsure
        rows = self.rng.choices(clear, k=count)
        pairs = ([self.texts[row], self.texts[self.rng.choice(harmless)]] for row in rows)
        return [" ".join(self.rng.sample(pair, 2)) for pair in pairs], self.targets[rows]

    def lone_words(self) -> tuple[list[str], np.ndarray]:
        """A word that only harmless posts use is harmless alone too, however odd it looks."""
        worst: dict[str, float] = {}
        for text, offence in zip(self.texts, self.targets[:, 1], strict=True):
            for word in re.findall("[a-z]{2,}", text.lower()):
                worst[word] = max(worst.get(word, 0), offence)
        harmless = [word for word, offence in worst.items() if offence < HARMLESS]
        words = self.rng.sample(
            harmless, min(len(harmless), round(LONE_WORD_SHARE * len(self.texts)))
        )
        targets = np.zeros((len(words), self.targets.shape[1]), np.float32)
        targets[:, 0] = 1
        return words, targets

    def add_noise(self, text: str) -> str:
        """Mostly jamming, since the normaliser undoes most of each disguise."""
        if self.rng.random() < 0.75:
            return jam(text, self.rng.choice((30, 70, 100, 100)), self.rng)
        return disguise(text, self.rng.choice(list(DISGUISES)), self.rng, self.rng.uniform(0.3, 1))
