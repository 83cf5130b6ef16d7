"""Our most accurate model: the mean logits of several encoders, each tuned on all heads."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from affront.models.base import Examples, Job
from affront.text.words import Words
from affront.training.neural.encoder import Encoder
from affront.training.neural.encoder_classifier import EncoderClassifier


class Joint(EncoderClassifier):
    def learn(self, examples: Examples, job: Job) -> None:
        self.encoders = [
            self.fine_tune(folder, examples, replace(job, seed=100 * job.seed + n), f"encoder{n}")
            for n, folder in enumerate(job.files["encoders"], 1)
        ]

    def logits(self, passages: Words) -> np.ndarray:
        distinct = passages.texts().dictionary_encode()
        texts = distinct.dictionary.to_pylist()
        logits = np.mean([encoder.infer(texts) for encoder in self.encoders], axis=0)
        return logits[distinct.indices.to_numpy()]

    def save(self, folder: Path) -> None:
        super().save(folder)
        for number, encoder in enumerate(self.encoders, 1):
            encoder.save(folder / f"encoder{number}")

    def load(self, folder: Path) -> None:
        super().load(folder)
        self.encoders = [Encoder.load(path) for path in sorted(folder.glob("encoder*"))]
