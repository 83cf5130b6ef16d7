"""What a review project has learned from its moderators: a correction to its model's score."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

import msgspec
import numpy as np

from affront.errors import AffrontError
from affront.files import fingerprint, write_json
from affront.models.manifest import Manifest

# A project's folder has these beside its store.
MODEL, POLICY, LEARNED = "model", "policy.toml", "learned.json"
SUREST = 1e-4  # so that no score has infinite log-odds


class Feedback(msgspec.Struct, frozen=True):
    """The log-odds of removal are the model's own, plus a linear function of `features`."""

    model: str  # the `identity` of the one that the weights belong to
    decisions: int
    weights: tuple[float, ...]
    intercept: float
    threshold: float | None = None  # once the random sample can show one

    @classmethod
    def read(cls, project: Path, manifest: Manifest) -> Self | None:
        path = project / LEARNED
        try:
            found = msgspec.json.decode(path.read_bytes(), type=cls)
        except FileNotFoundError:
            return None
        except msgspec.DecodeError as error:
            problem = f"is damaged ({error})"
        else:
            if found.model == identity(manifest):
                return found
            problem = "belongs to another model"
        raise AffrontError(f"{path} {problem}. Delete it, and `affront review` will learn it again")

    def write(self, project: Path) -> None:
        write_json(project / LEARNED, msgspec.to_builtins(self))

    def log_odds(self, features: np.ndarray) -> np.ndarray:
        # Unlike a matrix product, this gives a post the same sum in any batch.
        correction = np.einsum("ij,j", features, np.array(self.weights, np.float32))
        return features[:, 0].astype(float) + correction + self.intercept


def features(
    columns: Mapping[str, np.ndarray], categories: Sequence[str], vectors: np.ndarray | None
) -> np.ndarray:
    """The log-odds of the score and of each category, then the vector, as a project stores them."""
    scores = np.column_stack([columns[name] for name in ("score", *categories)])
    odds = log_odds(scores.astype(float))
    return (odds if vectors is None else np.hstack([odds, vectors])).astype("<f2")


def log_odds(scores: np.ndarray) -> np.ndarray:
    scores = scores.clip(SUREST, 1 - SUREST)
    return np.log(scores / (1 - scores))


def chances(log_odds: np.ndarray) -> np.ndarray:
    return (1 + np.tanh(log_odds / 2)) / 2


def identity(manifest: Manifest) -> str:
    return fingerprint(manifest.files)


def is_project(folder: Path) -> bool:
    return (folder / MODEL).is_dir() and (folder / POLICY).is_file()
