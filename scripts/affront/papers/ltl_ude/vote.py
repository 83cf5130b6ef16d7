"""Votes among trained models: LTL-UDE's ensemble, and its two-vote with minority fallback."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from affront.files import link_tree
from affront.models.base import Examples, Job, Model, MultiHead, Posts, Predictions
from affront.models.folder import read_manifest
from affront.models.reader import Reader


@dataclass
class Vote(MultiHead, Model):
    rule: str

    def fit(self, examples: Examples, job: Job) -> None:
        self.folders = list(job.files["source"])

    def decide(self, head: str, ballots: Sequence[np.ndarray]) -> Predictions:
        votes = np.array(ballots, dtype=object)
        if self.rule == "two-vote":
            # Where the two disagree, the answer is the rarest class, which neither was taught.
            (taught,) = (one for one in read_manifest(self.folders[0]).heads if one.name == head)
            (fallback,) = set(self.classes[head]) - set(taught.labels)
            return Predictions(np.where(votes[0] == votes[1], votes[0], fallback))
        support = np.array([(votes == ballot).sum(axis=0) for ballot in votes])
        return Predictions(np.choose(support.argmax(axis=0), votes))  # a tie goes to the first

    @cached_property
    def members(self) -> list[Reader]:
        return [Reader(folder) for folder in self.folders]

    def predict_heads(self, posts: Posts) -> dict[str, Predictions]:
        predicted = [member.predict(posts) for member in self.members]
        return {
            head: self.decide(head, [member[head].labels for member in predicted])
            for head in self.classes
        }

    def save(self, folder: Path) -> None:
        for number, member in enumerate(self.folders, 1):
            link_tree(member, folder / f"member{number}")

    def load(self, folder: Path) -> None:
        self.folders = sorted(folder.glob("member*"))
