"""A model that is made of other trained models, and holds a copy of each one's folder."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from affront.files import link_tree
from affront.models.base import Examples, Job, Model, MultiHead, Posts, Predictions
from affront.models.reader import Reader


class Committee(MultiHead, Model):
    @abstractmethod
    def decide(self, head: str, members: Sequence[Predictions]) -> Predictions: ...

    def fit(self, examples: Examples, job: Job) -> None:
        self.folders = list(job.files["source"])

    @cached_property
    def members(self) -> list[Reader]:
        return [Reader(folder) for folder in self.folders]

    def predict_heads(self, posts: Posts) -> dict[str, Predictions]:
        predicted = [member.predict(posts) for member in self.members]
        return {
            head: self.decide(head, [member[head] for member in predicted]) for head in self.classes
        }

    def save(self, folder: Path) -> None:
        for number, member in enumerate(self.folders, 1):
            link_tree(member, folder / f"member{number}")

    def load(self, folder: Path) -> None:
        self.folders = sorted(folder.glob("member*"))
