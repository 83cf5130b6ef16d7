"""Offensive-language classification: `affront.Scorer.load().predict(texts)`."""

import os
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from affront.api.evaluate import evaluate
    from affront.api.train import train
    from affront.errors import AffrontError
    from affront.scorer import Scorer

__all__ = ["AffrontError", "Scorer", "evaluate", "train"]

# Each is imported late, because every job and `affront --help` import this package.
_MODULES = {"AffrontError": "errors", "Scorer": "scorer"} | {
    name: f"api.{name}" for name in ("evaluate", "train")
}

# ONNX Runtime reports its use to its maker, unless told otherwise before it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return resolve_name("importlib.metadata:version")("affront")
    if name in _MODULES:
        return resolve_name(f"affront.{_MODULES[name]}:{name}")
    raise AttributeError(f"module 'affront' has no attribute {name!r}")
