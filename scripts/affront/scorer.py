"""Scoring posts with a saved model. The commands call this too."""

import logging
import os
import re
from collections.abc import Collection, Iterable, Mapping, Set
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from affront.assessor import ANY_POST, Assessor
from affront.correcting import CorrectedAssessor, corrected_heads, ranks
from affront.errors import AffrontError, unknown
from affront.explaining import passages
from affront.models.feedback import MODEL, POLICY, Feedback, is_project, log_odds
from affront.models.outputs import arranged
from affront.models.reader import Reader
from affront.policy import Policy
from affront.rules import QUOTED, Rules, as_numpy, as_reasons, has_reason
from affront.tables.table import as_text
from affront.text.language import not_english, unsupported
from affront.text.status import STATUSES, readable
from affront.text.words import Words

if TYPE_CHECKING:
    import pandas as pd

log = logging.getLogger(__name__)

BUNDLED = Path(__file__).with_name("bundled")
BUNDLED_NAMES = ("compact", "linear")


class Scorer:
    """Labels posts. A post gets the same result alone as in any batch.

    Threads can share one. A pickled one holds the model's name or path, not its weights, and
    the policy's rules, not its file.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] | None = None,
        *,
        threshold: float | None = None,
        policy: str | os.PathLike[str] | Policy | None = None,
        trust: str | Collection[str] = (),
    ) -> None:
        folder = find_folder(model)
        trust = [trust] if isinstance(trust, str) else list(trust or ())
        project = folder if is_project(folder) else None
        if project and policy is None:
            policy = project / POLICY
        self.policy = policy if isinstance(policy, Policy) else Policy()
        if isinstance(policy, str | os.PathLike):
            self.policy = Policy.read(policy)
        elif not isinstance(policy, Policy | None):
            raise AffrontError(f"a policy is a path or a Policy, not a {type(policy).__name__}")
        if threshold is not None and not 0 <= threshold <= 1:
            raise AffrontError(f"a threshold is between 0 and 1, not {threshold}")
        self.reader = Reader(project / MODEL if project else folder, trust)
        self.manifest, opened = self.reader.manifest, self.reader.model
        self.concurrency, self.has_vectors = opened.concurrency, opened.has_vectors
        self.feedback = Feedback.read(project, self.manifest) if project else None
        self.rules = Rules(corrected_heads(self.manifest, self.feedback), self.policy, threshold)
        self.outputs, self.categories = self.rules.outputs, self.rules.categories
        self.thresholds = self.rules.thresholds
        parts = self.reader, self.rules, self.policy
        self.assessor = (
            CorrectedAssessor(*parts, self.feedback) if self.feedback else Assessor(*parts)
        )
        if (threshold is not None or self.rules.chosen) and not self.can_rank:
            raise AffrontError("a threshold needs a model that scores a positive label")
        if self.manifest.at_chance:
            log.warning(
                f"{folder} did no better than chance when it was trained: do not rely on it"
            )
        self.arguments: dict[str, Any] = {
            "model": folder.name if folder.parent == BUNDLED else folder,
            "threshold": threshold,
            "policy": self.policy,
            "trust": trust,
        }

    @classmethod
    def load(
        cls,
        model: str | os.PathLike[str] | None = None,
        *,
        threshold: float | None = None,
        policy: str | os.PathLike[str] | Policy | None = None,
        trust: str | Collection[str] = (),
    ) -> Self:
        """`model` is "compact" (the default), "linear", a model folder, or a review project.

        `threshold` flags the posts whose score reaches it, in place of the model's own rule.
        `policy` is a community's rules, or their file.
        `trust` names the "module:Class" of your own that the folder may run.
        """
        return cls(model, threshold=threshold, policy=policy, trust=trust)

    def __getstate__(self) -> tuple[dict[str, Any], object]:
        return self.arguments, (self.manifest.files, self.manifest.heads, self.feedback)

    def __setstate__(self, state: tuple[dict[str, Any], object]) -> None:
        Scorer.__init__(self, **state[0])
        if self.__getstate__()[1] != state[1]:
            raise AffrontError(f"the model {state[0]['model']} has changed since it was pickled")

    def predict(self, texts: str | Iterable[Any] | None, explain: bool = False) -> pd.DataFrame:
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

    @cached_property
    def can_rank(self) -> bool:
        predicted = self.reader.predict([ANY_POST])
        return all(
            head.positive and predicted[head.name].probabilities for head in self.outputs.top
        )

    def columns(self, explain: bool = False) -> list[str]:
        return [*self.example, *(["passage"] if explain else [])]

    def score(
        self, posts: pa.Array, explain: bool = False, vectors: bool = False
    ) -> dict[str, pa.Array]:
        """`predict`, from Arrow to Arrow. If the model `has_vectors`, `vectors` adds `vector`."""
        status, normalised = readable(posts)
        scored = status == STATUSES.index("ok")
        posts = posts.filter(scored)
        foreign = np.flatnonzero(scored)[self.cannot_read(normalised)]
        status[foreign] = STATUSES.index(self.foreign_status)

        found = self.assessor.assess(posts, normalised, vectors and self.has_vectors)
        if explain:
            flagged, passage = found.flagged, np.full(len(posts), None)
            reasons = found.columns.get("reasons", passage)[flagged].tolist()
            passage[flagged] = self.passages(posts.filter(flagged).to_pylist(), reasons)
            found.columns["passage"] = passage

        columns = spread(found.columns, scored)
        columns["status"] = pc.take(pa.array(STATUSES, pa.large_string()), status)
        extra = {} if found.vectors is None else spread({"vector": found.vectors}, scored)
        return {name: columns[name] for name in arranged(columns)} | extra

    @property
    def foreign_status(self) -> str:
        return "unsupported_language" if set(self.manifest.languages) - {"en"} else "not_english"

    def cannot_read(self, normalised: Words) -> np.ndarray:
        languages = self.manifest.languages
        return (
            not_english(normalised) if languages == ("en",) else unsupported(normalised, languages)
        )

    def decide(self, columns: Mapping[str, pa.Array], posts: pa.Array) -> dict[str, pa.Array]:
        """`label` and `reasons` under this scorer's policy, from what `score` gave under another.

        No model is run. So `quoted` stays as it was, and allowing a word changes nothing.
        """
        scored = as_numpy(columns["label"].is_valid())
        reasons = columns.get("reasons", pa.nulls(len(posts))).filter(scored)
        stored = {"label": as_numpy(columns["label"].filter(scored)), "reasons": as_numpy(reasons)}
        for name, cells in self.example.items():
            if pa.types.is_floating(cells.type):
                stored[name] = as_numpy(columns[name].filter(scored)).astype(float)
        decided = self.rules.decide(
            self.outputs.relabelled(stored),
            self.assessor.blocked(posts.filter(scored)),
            has_reason(as_reasons(reasons), QUOTED),
        )
        return spread({name: decided[name] for name in ("label", "reasons")}, scored)

    def flagged(self, columns: Mapping[str, pa.Array]) -> np.ndarray:
        """From `score`'s columns, the posts that need review: with a reason or a positive label."""
        return self.rules.flagged(columns)

    def priorities(self, columns: Mapping[str, pa.Array]) -> np.ndarray:
        """From `score`'s columns, the queue's order, higher first. It is NaN with no score."""
        priorities = self.rules.priorities(columns)
        if not self.feedback:
            return priorities
        odds = log_odds(as_numpy(columns["score"]).astype(float))
        reasons = columns.get("reasons", pa.nulls(len(odds)))
        return ranks(self.rules, self.feedback, odds, priorities, reasons)

    def passages(self, posts: list[str], reasons: list[str | None] | None = None) -> list[str]:
        """For each post, the clause that drove its score. Its `reasons` save scoring it again."""
        if reasons is None and self.categories:
            reasons = self.score(as_text(posts))["reasons"].to_pylist()
        return passages(self.assessor, posts, reasons or [None] * len(posts))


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


def spread(columns: Mapping[str, np.ndarray], scored: np.ndarray) -> dict[str, pa.Array]:
    """A post that was not scored gets nulls."""
    rows = pa.array(np.cumsum(scored) - 1, mask=~scored)
    return {name: as_arrow(values).take(rows) for name, values in columns.items()}


def as_arrow(values: np.ndarray) -> pa.Array:
    if values.ndim == 2:
        return pa.FixedSizeListArray.from_arrays(values.ravel(), values.shape[1])
    kind = pa.float64() if values.dtype == float else pa.large_string()
    return pa.array(values, kind, from_pandas=True)
