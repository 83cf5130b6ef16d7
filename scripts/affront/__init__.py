"""Offensive-language classification: `affront.Scorer.load().predict(texts)`."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from affront.errors import AffrontError
    from affront.scorer import Scorer

__all__ = ["AffrontError", "Scorer"]

# ONNX Runtime reports its use to its maker, unless told otherwise before it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")


def __getattr__(name: str) -> Any:
    # Late, because every job and `affront --help` import this package.
    if name in __all__:
        return getattr(import_module("affront.scorer"), name)
    raise AttributeError(f"module 'affront' has no attribute {name!r}")
