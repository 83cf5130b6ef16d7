"""A model with categories whose scores are known beforehand: each comes from a few keywords."""

import re

import numpy as np
from msgspec.structs import replace
from scipy.special import logit

from affront import Scorer
from affront.corpora.olid import OFFENCE, TARGET, TYPE
from affront.heads import Head
from affront.models.base import Model
from affront.models.folder import seal
from affront.models.manifest import Manifest, Passages, Recipe
from affront.models.passage_classifier import PassageClassifier

CLASS = "keywords:Keywords"
SCORES = {
    "a": {"idiot|noob|vermin|fuck|damn": 0.9, "whatever": 0.7, "meh": 0.3},
    "b": {"fuck|damn": 0.9},
    "insult": {"idiot": 0.8, "noob": 0.6, "meh": 0.3},
    "profanity": {"fuck|damn": 0.99},
    "threat": {"know where you live": 0.6, "headshot": 0.95},
    "identity_attack": {"vermin": 0.7},
    "sexual": {"nudes": 0.9},
    "self_harm": {"want to die": 0.65, "end it": 0.9},
    "severe": {"end it": 0.42, "you should end it": 0.8},
}
CATEGORIES = list(SCORES)[2:]
HEADS = (
    replace(OFFENCE, threshold=0.5),
    TYPE,
    TARGET,
    *(
        Head(name, ("no", "yes"), ("yes",), 0.4, column=name, pooling="max", category=True)
        for name in CATEGORIES
    ),
)


class Keywords(PassageClassifier, Model):
    def logits(self, passages):
        texts = passages.texts().to_pylist()
        logits = np.zeros((len(texts), sum(self.class_counts)))
        for head, columns in zip(self.heads, self.columns, strict=True):
            scores = SCORES.get(head.name, {}).items()
            for row, text in enumerate(texts):
                found = [score for words, score in scores if re.search(words, text)]
                logits[row, columns.start + 1] = logit(max(found, default=0.01))
        return logits

    def load(self, folder):
        self.scale, self.bias, self.adjustment = 1, 0, np.zeros(sum(self.class_counts))

    def fit(self, examples, job):
        pass

    def save(self, folder):
        pass


def save(folder, **changes):
    manifest = Manifest(
        system="keywords",
        dataset="none",
        seed=1,
        recipe=Recipe(CLASS),
        heads=HEADS,
        languages=(),
        passages=Passages("tweet", 0.1, 0.3),
        quotes="apart",
    )
    seal(folder, replace(manifest, **changes))
    return folder


def load(folder, **options):
    return Scorer.load(folder, trust=CLASS, **options)


def verdicts(scorer, *posts):
    """The label and the reasons of each, as one string."""
    scored = scorer.predict(posts)
    return list((scored["label"] + " " + scored["reasons"].fillna("")).str.strip())
