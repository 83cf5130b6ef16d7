"""The baseline that always gives the commonest label."""

from pathlib import Path

import numpy as np

from affront.files import read_json, write_json
from affront.models.base import Examples, Job, Model, Posts, Predictions


class Majority(Model):
    def fit(self, examples: Examples, job: Job) -> None:
        labels, counts = np.unique(examples.labels, return_counts=True)
        self.label = labels[counts.argmax()]

    def predict(self, posts: Posts) -> Predictions:
        return Predictions(np.full(len(posts), self.label, dtype=object))

    def save(self, folder: Path) -> None:
        write_json(folder / "label.json", self.label)

    def load(self, folder: Path) -> None:
        self.label = read_json(folder / "label.json")
