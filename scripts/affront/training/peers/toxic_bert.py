"""A peer: Detoxify's model, unitary/toxic-bert, as it is. Its "toxic" stands for OFF."""

from pathlib import Path

import numpy as np
from safetensors.torch import load_file

from affront.models.base import Examples, Job, Model, Posts, Predictions, softmax
from affront.training.neural.encoder import Encoder


class ToxicBert(Model):
    def fit(self, examples: Examples, job: Job) -> None:
        (folder,) = job.files["encoders"]
        weights = load_file(folder / "model.safetensors")
        self.encoder = Encoder(folder, "first", 512, outputs=1)
        toxic = {f"1.{name}": weights[f"classifier.{name}"][:1] for name in ("weight", "bias")}
        self.encoder.head.load_state_dict(toxic)

    def predict(self, posts: Posts) -> Predictions:
        logits = np.pad(self.encoder.infer(posts), [(0, 0), (1, 0)])  # NOT has the logit 0
        return Predictions.from_probabilities(self.labels, softmax(logits))

    def save(self, folder: Path) -> None:
        self.encoder.save(folder)

    def load(self, folder: Path) -> None:
        self.encoder = Encoder.load(folder)
