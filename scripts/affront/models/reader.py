"""A saved model together with its view, so that it takes plain text."""

from collections.abc import Collection, Sequence
from pathlib import Path

from affront.models.base import Predictions
from affront.models.folder import open_model, read_manifest
from affront.models.views import files_of, open_view


class Reader:
    def __init__(self, folder: Path, trust: Collection[str] = ()) -> None:
        self.manifest = read_manifest(folder)
        self.model = open_model(folder, trust)
        view = self.manifest.recipe.view
        self.view = open_view(view, files_of(view, folder))

    def predict(self, texts: Sequence[str]) -> dict[str, Predictions]:
        return self.model.predict_heads(self.view(texts))
