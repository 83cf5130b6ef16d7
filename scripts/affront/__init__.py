"""Offensive-language classification: `affront.Scorer.load().predict(texts)`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from affront.errors import AffrontError
    from affront.scorer import Scorer

__all__ = ["AffrontError", "Scorer"]


def __getattr__(name: str) -> Any:
    # Late, because every job and `affront --help` import this package.
    if name in __all__:
        return getattr(import_module("affront.scorer"), name)
    raise AttributeError(f"module 'affront' has no attribute {name!r}")
