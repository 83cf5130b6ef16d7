"""Scoring posts with a saved model. The CLI calls this too."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from affront.errors import AffrontError, unknown
from affront.models.base import Predictions
from affront.models.decision import Decision
from affront.models.passages import Levels
from affront.models.reader import Reader
from affront.tables.table import as_text
from affront.text.language import not_english
from affront.text.normaliser import normalise
from affront.text.passages import clauses
from affront.text.status import STATUSES, readable
from affront.text.words import Words

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["AffrontError", "Scorer"]

BUNDLED = Path(__file__).with_name("bundled")
BUNDLED_NAMES = ("compact", "linear")
# Each further level's column, and the label of the level above at which it applies.
LOWER_LEVELS = {"b": ("type", "OFF"), "c": ("target", "TIN")}


class Scorer:
    """Labels posts. A post gets the same result alone as in any batch."""

    def __init__(self, folder: Path) -> None:
        self.reader = Reader(folder)
        manifest = self.reader.manifest
        self.task, *self.lower_tasks = manifest["tasks"]
        default = {"positive": ["OFF"] if self.task == "a" else []}
        self.decision = Decision(**manifest.get("decision", default))
        self.english_only = self.task in ("a", "b", "c") or manifest["recipe"]["model"] == "head"

    @classmethod
    def load(cls, model: str | os.PathLike[str] | None = None) -> Self:
        """`model` is "compact" (the default), "linear", or a model folder."""
        if model is None or model in BUNDLED_NAMES:
            return cls(BUNDLED / (model or BUNDLED_NAMES[0]))
        if not Path(model).exists():
            if re.fullmatch(r"\w+", str(model)):
                raise unknown("model or folder", model, BUNDLED_NAMES)
            raise AffrontError(f"there is no model folder {model}")
        return cls(Path(model))

    def predict(self, texts: str | Iterable[Any], explain: bool = False) -> "pd.DataFrame":
        """One row for each text: `label`, `score`, `status`, and any `type` and `target`.

        `explain` adds `passage`: the part of each flagged post that scores highest by itself.
        """
        import pandas as pd

        if isinstance(texts, pd.DataFrame):
            raise AffrontError("predict takes texts: pass one column of the DataFrame")
        values = [texts] if isinstance(texts, str | bytes) else texts
        posts = as_text([None if value is pd.NA else value for value in values])
        text = pd.StringDtype(na_value=np.nan)  # looking up "str" is a tenth of one post's time
        columns = {
            name: cells.to_numpy(zero_copy_only=False) if name == "score" else pd.array(cells, text)
            for name, cells in self.score(posts, explain).items()
        }
        return pd.DataFrame(
            columns, texts.index if isinstance(texts, pd.Series) else None, copy=False
        )

    def columns(self, explain: bool = False) -> list[str]:
        lower = [LOWER_LEVELS[task][0] for task in self.lower_tasks]
        return ["label", "score", "status", *lower, *(["passage"] if explain else [])]

    def score(self, posts: pa.Array, explain: bool = False) -> dict[str, pa.Array]:
        status, normalised = readable(posts)
        scored = status == STATUSES.index("ok")
        posts = posts.filter(scored)
        if self.english_only:
            status[np.flatnonzero(scored)[not_english(normalised)]] = STATUSES.index("not_english")

        levels = self.levels(posts, normalised)
        labels = self.decision.labels(levels[self.task])
        scores = self.decision.scores(levels[self.task]).astype(np.float64).round(6)
        found = {"label": labels, "score": scores}
        above = labels
        for task in self.lower_tasks:
            name, applies_at = LOWER_LEVELS[task]
            found[name] = above = np.where(above == applies_at, levels[task].labels, np.array(None))
        if explain:
            flagged = np.isin(labels, list(self.decision.positive))
            found["passage"] = np.full(len(labels), None)
            found["passage"][flagged] = self.passages(posts.filter(flagged).to_pylist())

        # A post that was not scored gets nulls.
        rows = pa.array(np.cumsum(scored) - 1, mask=~scored)
        columns = {
            name: pa.array(
                values, pa.float64() if name == "score" else pa.large_string(), from_pandas=True
            ).take(rows)
            for name, values in found.items()
        }
        columns["status"] = pc.take(pa.array(STATUSES, pa.large_string()), status)
        return {name: columns[name] for name in self.columns(explain)}

    def levels(self, posts: pa.Array, normalised: Words | None = None) -> dict[str, Predictions]:
        model = self.reader.model
        if isinstance(model, Levels):
            return model.predict_normalised(normalise(posts) if normalised is None else normalised)
        if not len(posts):
            return {
                self.task: Predictions.from_probabilities(
                    model.labels, np.empty((0, len(model.labels)))
                )
            }
        return self.reader.predict(posts.to_pylist())

    def passages(self, posts: list[str]) -> list[str]:
        """For each post, the clause that scores highest by itself, in the post's own spelling."""
        candidates = [clauses(post) for post in posts]
        predicted = self.levels(as_text([clause for post in candidates for clause in post]))[
            self.task
        ]
        scores = self.decision.scores(predicted)
        if not predicted.probabilities:
            scores = np.isin(predicted.labels, list(self.decision.positive))
        by_post = np.split(scores, np.cumsum([len(post) for post in candidates]))
        return [
            post[int(scores.argmax())] for post, scores in zip(candidates, by_post, strict=False)
        ]
