"""Votes among trained models: LTL-UDE's ensemble, and its two-vote with minority fallback."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from affront.files import link_tree
from affront.models.base import Examples, Job, Model, Posts, Predictions
from affront.models.folder import read_manifest
from affront.models.reader import Reader


@dataclass
class Vote(Model):
    rule: str

    def fit(self, examples: Examples, job: Job) -> None:
        self.folders = list(job.files["source"])

    def decide(self, ballots: Sequence[np.ndarray]) -> Predictions:
        votes = np.array(ballots, dtype=object)
        if self.rule == "two-vote":
            known = next(iter(read_manifest(self.folders[0])["classes"].values()))
            (fallback,) = set(self.labels) - set(
                known
            )  # the rarest class, which no voter was taught
            return Predictions(np.where(votes[0] == votes[1], votes[0], fallback))
        support = np.array([(votes == ballot).sum(axis=0) for ballot in votes])
        return Predictions(np.choose(support.argmax(axis=0), votes))  # a tie goes to the first

    def predict(self, posts: Posts) -> Predictions:
        if not hasattr(self, "members"):
            self.members = [Reader(folder) for folder in self.folders]
        return self.decide(
            [member.model.predict(member.view(posts)).labels for member in self.members]
        )

    def save(self, folder: Path) -> None:
        for number, member in enumerate(self.folders, 1):
            link_tree(member, folder / f"member{number}")

    def load(self, folder: Path) -> None:
        self.folders = sorted(folder.glob("member*"))
