"""From the tuned student to the default model: hardened, blended, exported and calibrated."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import torch
from msgspec import structs
from scipy.special import logit

from affront.corpora.corpus import label_column
from affront.corpora.hard_posts import HARD_POSTS
from affront.corpora.moderation import (
    CATEGORIES,
    IDENTITY_ATTACK,
    NO,
    NOT,
    SELF_HARM,
    SEXUAL,
    THREAT,
    TOXICITY,
)
from affront.corpora.olid import OFFENCE
from affront.files import read_json
from affront.models.base import Examples, Job
from affront.text.quotes import own_words
from affront.training.moderation.gathering import sampled
from affront.training.moderation.hardening import harden
from affront.training.moderation.student import TEACHERS, Student
from affront.training.neural.compact import Exported
from affront.training.neural.encoder import Encoder
from affront.training.neural.encoder_classifier import EncoderClassifier

LABELS = "labels"
WORDS = "embeddings.word_embeddings.weight"
# Chosen on dev, in place of those with the best macro-F1. That misses too many veiled threats, and
# flags people who only speak of an identity.
THRESHOLDS = {OFFENCE.name: 0.4, THREAT.name: 0.12, IDENTITY_ATTACK.name: 0.5}
DEV_POSTS = 500  # of each public corpus, so that none decides the threshold alone


class Moderator(Exported):
    """`blend` has the weight, in toxicity, of the labels' output and of each teacher's.

    `pretrained_share` is how far the tuned weights go back towards the pretrained ones.
    """

    passages = EncoderClassifier.passages

    def __init__(
        self, blend: Mapping[str, float], pretrained_share: float, **of_student: Any
    ) -> None:
        self.blend, self.pretrained_share = blend, pretrained_share
        self.student = Student(**of_student)

    def fit(self, examples: Examples, job: Job) -> None:
        assert job.validation
        categories = [structs.replace(x, column=x.name, category=True) for x in CATEGORIES]
        self.heads = [*self.heads, *categories]
        dev = pd.read_parquet(job.files["corpora"][1]).query("split == 'dev'")
        super().fit(examples, replace(job, validation=self.with_corpora(job.validation, dev)))
        heads = list(self.heads)
        for at, (head, columns) in enumerate(zip(heads, self.columns, strict=True)):
            if threshold := THRESHOLDS.get(head.name):
                self.adjustment[columns] = 0, -logit(threshold)
                heads[at] = structs.replace(head, threshold=threshold)
        self.heads = heads

    def learn(self, examples: Examples, job: Job) -> None:
        folder, posts, labels = job.files["student"][0], job.files["corpora"][0], job.files["panel"]
        teachers = dict(
            zip(read_json(folder / TEACHERS), map(pd.read_parquet, labels), strict=True)
        )
        encoder = Encoder.load(folder)
        pretrained = Encoder(job.files["encoders"][0], encoder.pooling, encoder.max_length)
        interpolate(encoder, pretrained, self.pretrained_share)
        checkpoint = job.checkpoints and job.checkpoints / "encoder.pt"
        harden(encoder, self.student, pd.read_parquet(posts), teachers, job.seed, checkpoint)
        weights = np.array([self.blend[name] for name in (LABELS, *teachers)])
        blend_outputs(encoder, weights / weights.sum())
        self.export(encoder)

    def with_corpora(self, on_olid: Examples, dev: pd.DataFrame) -> Examples:
        """OLID's dev posts calibrate its type and target, and every corpus's the other heads."""
        dev = sampled(dev, DEV_POSTS, whole=[HARD_POSTS.name])
        # A corpus that knows only its toxic posts would make every post seem likelier to be so.
        toxicity = dev[label_column(TOXICITY.name)]
        has_both = toxicity.groupby(dev["corpus"]).transform("nunique") > 1
        known = {OFFENCE.name: toxicity.where(has_both)}
        known |= {head.name: dev[label_column(head.name)] for head in CATEGORIES}
        # Few corpora label these, and there they are far commoner than in real posts.
        for head in SEXUAL, SELF_HARM:
            known[head.name] = known[head.name].fillna(toxicity.map({NOT: NO}))
        of_olid = pd.DataFrame(on_olid.by_head).drop(columns=OFFENCE.name)
        labels = pd.concat([of_olid, pd.DataFrame(known)])
        return Examples(
            [*on_olid.posts, *own_words(dev["text"].to_numpy(object)).to_pylist()],
            {name: labels[name].to_numpy(object, na_value=None) for name in labels},
        )


def interpolate(tuned: Encoder, pretrained: Encoder, share: float) -> None:
    """WiSE-FT (Wortsman et al. 2022): it wins back some of what tuning forgot about other text."""
    pieces = tuned.tokenizer.convert_ids_to_tokens(list(range(len(tuned.tokenizer))))
    before = pretrained.body.state_dict()
    before[WORDS] = before[WORDS][pretrained.tokenizer.convert_tokens_to_ids(pieces)]
    for name, weights in tuned.body.state_dict().items():
        weights[: len(before[name])].lerp_(before[name], share)  # a table may have spare rows


def blend_outputs(encoder: Encoder, weights: np.ndarray) -> None:
    """The first pairs of logits become one, their weighted mean."""
    layer = encoder.head.get_submodule("1")
    mean = torch.kron(torch.tensor(weights[None], dtype=torch.float32), torch.eye(2))
    mixing = torch.block_diag(mean, torch.eye(encoder.outputs - 2 * len(weights)))
    for parameter in layer.parameters():
        parameter.data = mixing.to(encoder.device) @ parameter.data
    encoder.outputs = len(mixing)
