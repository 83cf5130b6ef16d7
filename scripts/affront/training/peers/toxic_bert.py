"""A peer: Detoxify's model, unitary/toxic-bert, as it is. Its "toxic" stands for OFF."""

from pathlib import Path

import numpy as np
from safetensors.torch import load_file

from affront.corpora.moderation import IDENTITY_ATTACK, INSULT, PROFANITY, SEVERE, THREAT
from affront.models.base import Examples, Job, Model, Posts, Predictions, softmax
from affront.training.neural.encoder import Encoder

CATEGORIES = SEVERE, PROFANITY, THREAT, INSULT, IDENTITY_ATTACK  # its outputs after "toxic"


class ToxicBert(Model):
    def fit(self, examples: Examples, job: Job) -> None:
        (folder,) = job.files["encoders"]
        weights = load_file(folder / "model.safetensors")
        self.encoder = Encoder(folder, "first", 512, outputs=1 + len(CATEGORIES))
        head = {f"1.{name}": weights[f"classifier.{name}"] for name in ("weight", "bias")}
        self.encoder.head.load_state_dict(head)

    def predict(self, posts: Posts) -> Predictions:
        return next(iter(self.predict_heads(posts).values()))

    def predict_heads(self, posts: Posts) -> dict[str, Predictions]:
        classes = self.classes | {head.name: list(head.labels) for head in CATEGORIES}
        logits = np.pad(self.encoder.infer(posts).T[..., None], [(0, 0), (0, 0), (1, 0)])  # no: 0
        return {
            head: Predictions.from_probabilities(labels, softmax(own))
            for (head, labels), own in zip(classes.items(), logits, strict=False)
        }

    def save(self, folder: Path) -> None:
        self.encoder.save(folder)

    def load(self, folder: Path) -> None:
        self.encoder = Encoder.load(folder)
