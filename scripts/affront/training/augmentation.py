"""What our own models train on: labels, a teacher's soft labels, synthetic posts and noise."""

import re
from collections.abc import Mapping, Sequence
from random import Random

import numpy as np
import pandas as pd

from affront.heads import Head
from affront.models.base import Examples, Job, one_hot
from affront.text.noise import DISGUISES, disguise, jam
from affront.text.normaliser import normalise
from affront.training.synthetic import draw_labelled, labelled_heads

HARMLESS, OFFENSIVE = 0.15, 0.7  # a post is clearly so if its target for offence is past this
SHORT = 140  # characters: two such posts joined are still one passage

Labelled = tuple[list[str], np.ndarray]  # texts, and their targets with the heads side by side


def soft_label_column(head: str, label: str) -> str:
    return f"{head}_{label}"


def relevance(offence: np.ndarray) -> np.ndarray:
    """A head that applies under another says little of a harmless post, so it counts for less."""
    return 0.1 + 0.9 * offence[:, None]


class Augmenter:
    templated_share, joined_share, lone_word_share = 0.08, 0.06, 0.03

    def __init__(
        self, examples: Examples, job: Job, heads: Sequence[Head], noise: float, synthetic: bool
    ) -> None:
        self.heads, self.noise = heads, noise
        self.synthetic = synthetic and heads[0].name in labelled_heads()
        self.rng = Random(job.seed)
        self.texts = list(examples.posts)
        self.targets = self.hard_targets(examples.by_head)
        for path in job.files.get("soft_labels", []):
            self.add_soft_labels(pd.read_parquet(path).set_index("text"))

    def hard_targets(self, labels: Mapping[str, np.ndarray]) -> np.ndarray:
        return np.hstack([one_hot(labels[head.name], head.labels) for head in self.heads])

    def offence(self, targets: np.ndarray) -> np.ndarray:
        first = self.heads[0]
        return targets[:, [first.labels.index(label) for label in first.positive]].sum(axis=1)

    def add_soft_labels(self, taught: pd.DataFrame) -> None:
        """Distillation. A labelled post's targets are half its labels and half the teacher's."""
        by_head = [
            taught[[soft_label_column(head.name, label) for label in head.labels]].to_numpy()
            for head in self.heads
        ]
        weights = [relevance(self.offence(by_head[0])) if head.under else 1 for head in self.heads]
        soft = np.hstack(list(map(np.multiply, by_head, weights, strict=True))).astype(np.float32)
        rows = taught.index.get_indexer(self.texts)
        self.targets[rows >= 0] = (self.targets[rows >= 0] + soft[rows[rows >= 0]]) / 2
        unlabelled = ~taught.index.isin(self.texts)
        self.texts += list(taught.index[unlabelled])
        self.targets = np.vstack([self.targets, soft[unlabelled]])

    def epoch(self) -> Labelled:
        """Normalised texts and their targets. Each call draws new synthetic posts and new noise."""
        texts, targets = list(self.texts), [self.targets]
        if self.synthetic:
            for more_texts, more_targets in self.templated(), self.joined(), self.lone_words():
                texts += more_texts
                targets.append(more_targets)
        noisy = [self.add_noise(text) if self.rng.random() < self.noise else text for text in texts]
        return normalise(noisy).texts().to_pylist(), np.vstack(targets)

    def templated(self) -> Labelled:
        texts, labels = draw_labelled(round(self.templated_share * len(self.texts)), self.rng)
        by_head = {
            head.name: np.array([post.get(head.name) for post in labels], dtype=object)
            for head in self.heads
        }
        return texts, self.hard_targets(by_head)

    def joined(self) -> Labelled:
        """A harmless post beside another keeps the other's labels: kind words dilute no insult."""
        offence = self.offence(self.targets)
        short = [row for row, text in enumerate(self.texts) if len(text) <= SHORT]
        harmless = [row for row in short if offence[row] < HARMLESS]
        clear = harmless[: len(short) // 8] + [row for row in short if offence[row] > OFFENSIVE]
        # A teacher may be unsure of every post.
        count = round(self.joined_share * len(self.texts)) if harmless else 0
        rows = self.rng.choices(clear, k=count)
        pairs = ([self.texts[row], self.texts[self.rng.choice(harmless)]] for row in rows)
        return [" ".join(self.rng.sample(pair, 2)) for pair in pairs], self.targets[rows]

    def lone_words(self) -> Labelled:
        """A word that only harmless posts use is harmless alone too, however odd it looks."""
        worst: dict[str, float] = {}
        for text, offence in zip(self.texts, self.offence(self.targets), strict=True):
            for word in re.findall("[a-z]{2,}", text.lower()):
                worst[word] = max(worst.get(word, 0), offence)
        harmless = [word for word, offence in worst.items() if offence < HARMLESS]
        count = min(len(harmless), round(self.lone_word_share * len(self.texts)))
        first = self.heads[0]
        targets = np.zeros((count, self.targets.shape[1]), np.float32)
        targets[:, : len(first.labels)] = [label not in first.positive for label in first.labels]
        return self.rng.sample(harmless, count), targets

    def add_noise(self, text: str) -> str:
        """Mostly jamming, since the normaliser undoes most of each disguise."""
        if self.rng.random() < 0.75:
            return jam(text, self.rng.choice((30, 70, 100, 100)), self.rng)
        return disguise(text, self.rng.choice(list(DISGUISES)), self.rng, self.rng.uniform(0.3, 1))
