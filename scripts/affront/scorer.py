"""Scoring posts with a saved model. The commands call this too."""

import logging
import os
import re
from collections.abc import Collection, Iterable, Mapping, Set
from functools import cached_property
from pathlib import Path
from threading import Semaphore
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec.structs import replace

from affront.errors import AffrontError, unknown
from affront.models.base import Predictions
from affront.models.outputs import Outputs, arranged
from affront.models.passage_classifier import PassageClassifier
from affront.models.reader import Reader
from affront.tables.table import as_text
from affront.text.language import not_english
from affront.text.normaliser import normalise
from affront.text.passages import clauses, pages
from affront.text.status import STATUSES, readable
from affront.text.words import Words

if TYPE_CHECKING:
    import pandas as pd

log = logging.getLogger(__name__)

BUNDLED = Path(__file__).with_name("bundled")
BUNDLED_NAMES = ("compact", "linear")
MOST_SEARCHED = 12_000  # characters of a post, for its worst clause
ANY_POST = "hello"  # to see what the model gives


class Scorer:
    """Labels posts. A post gets the same result alone as in any batch.

    Threads can share one. A pickled one holds the model's name or path, not its weights.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] | None = None,
        *,
        threshold: float | None = None,
        trust: str | Collection[str] = (),
    ) -> None:
        folder = find_folder(model)
        trust = [trust] if isinstance(trust, str) else list(trust or ())
        self.reader = Reader(folder, trust)
        self.manifest = self.reader.manifest
        self.outputs = Outputs(self.manifest.heads)
        self.concurrency = self.reader.model.concurrency
        self.turns = Semaphore(self.concurrency)
        if self.manifest.at_chance:
            log.warning(
                f"{folder} did no better than chance when it was trained: do not rely on it"
            )
        name = folder.name if folder.parent == BUNDLED else folder
        self.arguments: dict[str, Any] = {"model": name, "threshold": threshold, "trust": trust}
        if threshold is not None:
            if not 0 <= threshold <= 1:
                raise AffrontError(f"a threshold is between 0 and 1, not {threshold}")
            if not self.can_rank:
                raise AffrontError("a threshold needs a model that scores a positive label")
            self.outputs = Outputs(
                [
                    replace(head, threshold=threshold) if head in self.outputs.top else head
                    for head in self.manifest.heads
                ]
            )

    @classmethod
    def load(
        cls,
        model: str | os.PathLike[str] | None = None,
        *,
        threshold: float | None = None,
        trust: str | Collection[str] = (),
    ) -> Self:
        """`model` is "compact" (the default), "linear", or a model folder.

        `threshold` flags the posts whose score reaches it, in place of the model's own rule.
        `trust` names the "module:Class" of your own that the folder may run.
        """
        return cls(model, threshold=threshold, trust=trust)

    def __getstate__(self) -> tuple[dict[str, Any], object]:
        return self.arguments, (self.manifest.files, self.manifest.heads)

    def __setstate__(self, state: tuple[dict[str, Any], object]) -> None:
        Scorer.__init__(self, **state[0])
        if self.__getstate__()[1] != state[1]:
            raise AffrontError(f"the model {state[0]['model']} has changed since it was pickled")

    def predict(self, texts: str | Iterable[Any] | None, explain: bool = False) -> "pd.DataFrame":
        """One row for each text: `label`, `score`, `status`, and the model's other columns.

        `explain` adds `passage`: the part of each flagged post that scores highest by itself.
        """
        import pandas as pd

        text = pd.StringDtype(na_value=np.nan)  # looking up "str" is a tenth of one post's time
        columns = {
            name: cells.to_numpy(zero_copy_only=False)
            if pa.types.is_floating(cells.type)
            else pd.array(cells, text)
            for name, cells in self.score(as_posts(texts), explain).items()
        }
        index = texts.index if isinstance(texts, pd.Series) else None
        return pd.DataFrame(columns, index, copy=False)

    @cached_property
    def example(self) -> dict[str, pa.Array]:
        return self.score(as_text([ANY_POST]))

    @property
    def can_rank(self) -> bool:
        return (
            all(head.positive for head in self.outputs.top) and not self.example["score"].null_count
        )

    def columns(self, explain: bool = False) -> list[str]:
        return [*self.example, *(["passage"] if explain else [])]

    def score(self, posts: pa.Array, explain: bool = False) -> dict[str, pa.Array]:
        """`predict`, from Arrow to Arrow."""
        status, normalised = readable(posts)
        scored = status == STATUSES.index("ok")
        posts = posts.filter(scored)
        status[np.flatnonzero(scored)[self.cannot_read(normalised)]] = STATUSES.index("not_english")

        found, flagged = self.outputs.columns(self.predict_heads(posts, normalised))
        if explain:
            found["passage"] = np.full(len(posts), None)
            found["passage"][flagged] = self.passages(posts.filter(flagged).to_pylist())

        # A post that was not scored gets nulls.
        rows = pa.array(np.cumsum(scored) - 1, mask=~scored)
        columns = {name: as_arrow(values).take(rows) for name, values in found.items()}
        columns["status"] = pc.take(pa.array(STATUSES, pa.large_string()), status)
        return {name: columns[name] for name in arranged(columns)}

    def cannot_read(self, normalised: Words) -> np.ndarray:
        is_english = self.manifest.languages == ("en",)
        return not_english(normalised) if is_english else np.zeros(len(normalised), bool)

    def priorities(self, columns: Mapping[str, pa.Array]) -> np.ndarray:
        """From `score`'s columns, a number to sort a queue by. It is NaN where there is no score.

        Heads differ in their thresholds, so a flagged post may score less than one that is not.
        """
        scores = columns["score"].to_numpy(zero_copy_only=False)
        if "reasons" in columns:
            return scores + columns["reasons"].is_valid().to_numpy(zero_copy_only=False)
        return scores

    def predict_heads(
        self, posts: pa.Array, normalised: Words | None = None
    ) -> dict[str, Predictions]:
        model = self.reader.model
        with self.turns:
            if isinstance(model, PassageClassifier):
                words = normalise(posts) if normalised is None else normalised
                return model.predict_normalised(words)
            # Not every class takes an empty batch.
            predicted = self.reader.predict(posts.to_pylist() or [ANY_POST])
        return {head: found.take(np.arange(len(posts))) for head, found in predicted.items()}

    def passages(self, posts: list[str]) -> list[str]:
        """For each post, the clause that scores highest by itself, in the post's own spelling."""
        # Clauses overlap and share few words, so a very long post is narrowed down first.
        long = [post for post in posts if len(post) > MOST_SEARCHED]
        narrowed = dict(zip(long, self.worst(list(map(pages, long))), strict=True)) if long else {}
        return self.worst([clauses(narrowed.get(post, post)) for post in posts])

    def worst(self, candidates: list[list[str]]) -> list[str]:
        """For each post, the one of its parts that scores highest."""
        predicted = self.predict_heads(as_text([part for post in candidates for part in post]))
        found, flagged = self.outputs.columns(predicted)
        badness = np.nan_to_num(found["score"]) + flagged
        by_post = np.split(badness, np.cumsum([len(post) for post in candidates]))
        return [post[int(some.argmax())] for post, some in zip(candidates, by_post, strict=False)]


def find_folder(model: str | os.PathLike[str] | None) -> Path:
    if model is None or model in BUNDLED_NAMES:
        return BUNDLED / (model or BUNDLED_NAMES[0])
    if Path(model).exists():
        return Path(model).absolute()
    if re.fullmatch(r"\w+", str(model)):
        raise unknown("model or folder", model, BUNDLED_NAMES)
    raise AffrontError(f"there is no model folder {model}")


def as_posts(texts: Any) -> pa.Array:
    """One text or many. Whatever would give its keys or columns when iterated is refused."""
    if isinstance(texts, pa.ChunkedArray):
        texts = texts.combine_chunks()
    if isinstance(texts, pa.Array) and not pa.types.is_nested(texts.type):
        return as_text(texts)
    if isinstance(texts, Mapping | Set) or len(getattr(texts, "shape", ())) > 1:
        raise AffrontError(
            f"predict takes texts in order, not a {type(texts).__name__}: "
            "pass a list, or one column of a table"
        )
    values = list(texts) if holds_several(type(texts)) else [texts]
    if nested := next(filter(holds_several, set(map(type, values))), None):
        raise AffrontError(f"predict takes texts, and one of these is a {nested.__name__}")
    return as_text(values)


def holds_several(kind: type) -> bool:
    return issubclass(kind, Iterable) and not issubclass(kind, str | bytes)


def as_arrow(values: np.ndarray) -> pa.Array:
    kind = pa.float64() if values.dtype == float else pa.large_string()
    return pa.array(values, kind, from_pandas=True)
