"""The states view of a post: a compact model's log-odds of offence, then its pooled vector."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from affront.models.compact import Compact
from affront.models.folder import open_model
from affront.text.normaliser import normalise


class States:
    def __init__(self, folder: Path) -> None:
        model = open_model(folder)
        assert isinstance(model, Compact)
        self.model = model

    def of(self, texts: Sequence[str]) -> np.ndarray:
        logits, vectors = self.model.read_with_vectors(normalise(texts))
        return np.hstack([self.model.log_odds(logits)[:, None], vectors]).astype(np.float32)
