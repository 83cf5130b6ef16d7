"""What a user says about their labelled posts, and about the model that they want."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal

from msgspec import Struct

TargetName = Literal["min_recall", "min_precision", "review_share"]


class Layout(Struct, frozen=True, kw_only=True):
    """Which column holds what, and how the posts are divided."""

    labels: tuple[str, ...]
    text: str | None = None
    id: str | None = None  # without one, the rows are numbered
    positive: tuple[str, ...] = ()
    group: str | None = None
    split: str | None = None
    folds: int = 5
    costly: bool = False  # a system is slow to train, so beside a test set one fold has to do
    sheet: str | None = None
    encoding: str | None = None
    header: bool | None = None


class Target(Struct, frozen=True):
    name: TargetName
    value: float

    def __str__(self) -> str:
        return f"{self.name.replace('_', ' ')} {self.value:g}"


def as_list(value: Any) -> list[Any]:
    """Many options take one value or several."""
    is_several = isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)
    is_table = len(getattr(value, "shape", ())) > 1
    return [] if value is None else list(value) if is_several and not is_table else [value]
