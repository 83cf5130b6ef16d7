"""BERT, or any other Hugging Face encoder, fine-tuned as Devlin et al. (2019) do it."""

from pathlib import Path
from typing import Any

from affront.models.base import Examples, Job, Model, Posts, Predictions, one_hot, softmax
from affront.training.neural.encoder import Encoder
from affront.training.neural.finetuning import FineTuning


class Transformer(Model):
    def __init__(self, epochs: int, **fine_tuning: Any) -> None:
        self.epochs = epochs
        self.fine_tuning = FineTuning(**fine_tuning)

    def fit(self, examples: Examples, job: Job) -> None:
        self.encoder = self.fine_tuning.run(
            job.files["encoders"][0],
            [(examples.posts, one_hot(examples.labels, self.labels))] * self.epochs,
            [len(self.labels)],
            job.seed,
            job.checkpoints and job.checkpoints / "encoder.pt",
        )

    def predict(self, posts: Posts) -> Predictions:
        return Predictions.from_probabilities(self.labels, softmax(self.encoder.infer(posts)))

    def save(self, folder: Path) -> None:
        self.encoder.save(folder)

    def load(self, folder: Path) -> None:
        self.encoder = Encoder.load(folder)
