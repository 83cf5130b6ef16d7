"""Several heads from a class that learns only one: a model for each."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from affront.models.base import Examples, Job, Model, MultiHead, Posts, Predictions


class PerHead(MultiHead, Model):
    def __init__(self, models: Mapping[str, Model]) -> None:
        self.models = models
        self.concurrency = min(model.concurrency for model in models.values())

    def fit(self, examples: Examples, job: Job) -> None:
        for head, model in self.models.items():
            own_job = replace(
                job,
                validation=job.validation and labelled_for(head, job.validation),
                checkpoints=job.checkpoints and job.checkpoints / head,
            )
            model.fit(labelled_for(head, examples), own_job)

    def predict_heads(self, posts: Posts) -> dict[str, Predictions]:
        return {head: model.predict(posts) for head, model in self.models.items()}

    def save(self, folder: Path) -> None:
        for head, model in self.models.items():
            (folder / head).mkdir()
            model.save(folder / head)

    def load(self, folder: Path) -> None:
        for head, model in self.models.items():
            model.load(folder / head)


def labelled_for(head: str, examples: Examples) -> Examples:
    labels = examples.by_head[head]
    known = np.array([label is not None for label in labels], dtype=bool)
    return Examples(examples.posts[known], {head: labels[known]})
