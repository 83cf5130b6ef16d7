"""What the store keeps of the model's verdict on a post."""

from collections.abc import Mapping, Sequence
from hashlib import blake2b
from typing import Any, NamedTuple

import msgspec
import numpy as np
import pyarrow as pa

from affront.models.feedback import features
from affront.rules import TOXICITY, as_numpy
from affront.scorer import Scorer
from affront.text.normaliser import normalise

TOO_LONG = "too_long"  # a reason too, or padding a post would get it past review


class Verdict(NamedTuple):
    wording: int
    score: float | None
    priority: float | None
    reasons: str | None
    predicted: str
    vector: bytes | None


def digest(*parts: object) -> int:
    """Stored, so it has to stay as it is. Its 64 bits are one of SQLite's integers."""
    return int.from_bytes(blake2b(msgspec.json.encode(parts), digest_size=8).digest(), signed=True)


def judge(model: Scorer, posts: pa.Array) -> list[Verdict]:
    columns = model.score(posts, vectors=True)
    scored, vectors = columns["score"].is_valid(), columns.pop("vector", None)
    if vectors is not None:
        vectors = as_numpy(vectors.filter(scored).flatten()).reshape(-1, vectors.type.list_size)
    scores = {name: as_numpy(columns[name].filter(scored)) for name in ("score", *model.categories)}
    rows = iter(features(scores, model.categories, vectors))
    blobs = [next(rows).tobytes() if has_row else None for has_row in scored.to_pylist()]
    return verdicts(model, posts, columns, blobs)


def verdicts(
    model: Scorer, posts: pa.Array, columns: Mapping[str, pa.Array], blobs: Sequence[bytes | None]
) -> list[Verdict]:
    scored = columns["score"].is_valid()
    normalised = iter(normalise(posts.filter(scored)).texts().to_pylist())
    rows, flagged = (
        pa.table({name: columns[name] for name in stored_names(model)}).to_pylist(),
        model.flagged(columns).tolist(),
    )
    found = []
    for post, row, is_flagged, priority, blob in zip(
        posts, rows, flagged, model.priorities(columns).tolist(), blobs, strict=True
    ):
        if row["score"] is None:
            words, reasons = post.as_py(), TOO_LONG if row["status"] == TOO_LONG else None
        else:
            words, reasons = next(normalised), (row.get("reasons") or TOXICITY) * is_flagged or None
        predicted = msgspec.json.encode(row).decode()
        found.append(
            Verdict(digest(words, reasons), row["score"], priority, reasons, predicted, blob)
        )
    return found


def stored_names(model: Scorer) -> list[str]:
    """Those that follow from the label, such as `type`, could not be kept in step with a policy."""
    nested = {head.column for head in model.outputs.nested}
    return [name for name in model.columns() if name not in nested]


def stored_columns(model: Scorer, predicted: Sequence[str]) -> dict[str, pa.Array]:
    rows: list[dict[str, Any]] = list(map(msgspec.json.decode, predicted))
    return {
        name: pa.array([row.get(name) for row in rows], model.example[name].type)
        for name in stored_names(model)
    }


def stored_features(blobs: Sequence[bytes]) -> np.ndarray:
    return np.frombuffer(b"".join(blobs), "<f2").reshape(len(blobs), -1).astype(np.float32)


def policy_of(model: Scorer) -> str:
    return msgspec.json.encode(model.policy, order="sorted").decode()
