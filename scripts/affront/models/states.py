"""The states view of a post: a compact model's log-odds of offence, then its pooled vector."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from affront.models.compact import Compact
from affront.models.folder import open_model
from affront.models.passage_classifier import mean_by_owner
from affront.text.normaliser import normalise


class States:
    def __init__(self, folder: Path) -> None:
        model = open_model(folder)
        assert isinstance(model, Compact)
        self.model = model

    def of(self, texts: Sequence[str]) -> np.ndarray:
        passages, owners = self.model.cut(normalise(texts))
        outputs = self.model.run(passages, ["logits", "pooled"])
        logits, vectors = np.hsplit(outputs, [sum(self.model.class_counts)])
        worst = self.model.pool(logits.astype(np.float64), owners)
        offence = self.model.log_odds(worst)[:, None]
        return np.hstack([offence, mean_by_owner(vectors, owners)]).astype(np.float32)
