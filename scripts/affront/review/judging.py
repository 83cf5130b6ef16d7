"""What the store keeps of the model's verdict on a post."""

from collections.abc import Mapping, Sequence
from hashlib import blake2b
from typing import Any, NamedTuple

import msgspec
import numpy as np
import pyarrow as pa

from affront.models.feedback import features
from affront.ranking import repeat_keys
from affront.rules import TOXICITY, as_numpy
from affront.scorer import Scorer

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
    keys = repeat_keys(posts, columns, np.flatnonzero(as_numpy(columns["score"].is_valid())))
    rows = pa.table({name: columns[name] for name in stored_names(model)}).to_pylist()
    flags, priorities = model.flagged(columns).tolist(), model.priorities(columns).tolist()
    found = []
    for post, row, is_flagged, priority, blob in zip(
        posts, rows, flags, priorities, blobs, strict=True
    ):
        wording = digest(post.as_py()) if row["score"] is None else digest(*next(keys))
        reasons = row.get("reasons") or TOXICITY if is_flagged else None
        if row["status"] == TOO_LONG:
            reasons = TOO_LONG
        predicted = msgspec.json.encode(row).decode()
        found.append(Verdict(wording, row["score"], priority, reasons, predicted, blob))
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
