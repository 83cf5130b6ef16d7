"""The weighted mean of several models' probabilities."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from affront.models import decision
from affront.models.base import Predictions
from affront.models.committee import Committee


@dataclass
class Average(Committee):
    weights: list[float]
    threshold: float

    def decide(self, head: str, members: Sequence[Predictions]) -> Predictions:
        classes = self.classes[head]
        stacked = [[member.probabilities[label] for label in classes] for member in members]
        mean = Predictions.from_probabilities(classes, np.average(stacked, 0, self.weights).T)
        (own,) = (one for one in self.heads if one.name == head)
        labels = decision.labels(replace(own, threshold=self.threshold), mean)
        return Predictions(labels, mean.probabilities)
