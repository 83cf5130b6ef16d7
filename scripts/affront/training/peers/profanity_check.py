"""A peer: alt-profanity-check, as it is. It is not a dependency, and has its own weights."""

from importlib import metadata
from pathlib import Path

import numpy as np

from affront.errors import AffrontError
from affront.files import write_text
from affront.models.base import Examples, Job, Model, Posts, Predictions


class ProfanityCheck(Model):
    def fit(self, examples: Examples, job: Job) -> None:
        try:
            self.version = metadata.version("alt-profanity-check")
        except metadata.PackageNotFoundError:
            raise AffrontError("this peer needs `pip install alt-profanity-check`") from None

    def predict(self, posts: Posts) -> Predictions:
        from profanity_check import predict_prob

        offensive = predict_prob(list(posts))
        return Predictions.from_probabilities(
            self.labels, np.column_stack([1 - offensive, offensive])
        )

    def save(self, folder: Path) -> None:
        write_text(folder / "version.txt", self.version)

    def load(self, folder: Path) -> None:
        self.version = (folder / "version.txt").read_text()
