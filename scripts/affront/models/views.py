"""The forms in which a model can take a post: text, tokens, pooled word vectors or states."""

from collections.abc import Callable, Sequence
from pathlib import Path
from pkgutil import resolve_name

import numpy as np

from affront.errors import complete_install
from affront.models.manifest import View

Viewer = Callable[[Sequence[str]], np.ndarray]

# Views that have files of their own: the class, and where a model folder keeps those files.
WITH_FILES = {
    "vectors": ("affront.papers.ltl_ude.embedding:WordVectors", "vectors"),
    "states": ("affront.models.states:States", "base"),
}


def files_of(view: View, model_folder: Path) -> Path | None:
    return model_folder / WITH_FILES[view][1] if view in WITH_FILES else None


def open_view(view: View, files: Path | None = None) -> Viewer:
    if view not in WITH_FILES:
        return as_tokens if view == "tokens" else as_text
    with complete_install("a model on word vectors"):
        return resolve_name(WITH_FILES[view][0])(files).of


def as_text(texts: Sequence[str]) -> np.ndarray:
    return np.fromiter(texts, object, len(texts))


def as_tokens(texts: Sequence[str]) -> np.ndarray:
    from affront.text.tokenizer import tokens_view

    return np.fromiter(map(tokens_view, texts), object, len(texts))
