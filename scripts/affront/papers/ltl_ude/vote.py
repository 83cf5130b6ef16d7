"""Votes among trained models: LTL-UDE's ensemble, and its two-vote with minority fallback."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from affront.models.base import Predictions
from affront.models.committee import Committee
from affront.models.folder import read_manifest


@dataclass
class Vote(Committee):
    rule: str

    def decide(self, head: str, members: Sequence[Predictions]) -> Predictions:
        votes = np.array([member.labels for member in members], dtype=object)
        if self.rule == "two-vote":
            # Where the two disagree, the answer is the rarest class, which neither was taught.
            (taught,) = (one for one in read_manifest(self.folders[0]).heads if one.name == head)
            (fallback,) = set(self.classes[head]) - set(taught.labels)
            return Predictions(np.where(votes[0] == votes[1], votes[0], fallback))
        support = np.array([(votes == ballot).sum(axis=0) for ballot in votes])
        return Predictions(np.choose(support.argmax(axis=0), votes))  # a tie goes to the first
