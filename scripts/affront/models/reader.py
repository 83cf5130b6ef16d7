"""A saved model together with the view that it reads, so that it takes plain text."""

from collections.abc import Sequence
from pathlib import Path

from affront.models.base import Posts, Predictions
from affront.models.folder import open_model, read_manifest
from affront.papers.ltl_ude.embedding import WordVectors


class Reader:
    def __init__(self, folder: Path) -> None:
        self.manifest = read_manifest(folder)
        self.model = open_model(folder)
        self.vectors = WordVectors(folder / "vectors")
        if self.manifest["recipe"]["view"] == "states":
            from affront.models.states import States

            self.states = States(folder / "base")

    def view(self, texts: Sequence[str]) -> Posts:
        view = self.manifest["recipe"]["view"]
        if view == "text":
            return texts
        if view == "states":
            return self.states.of(texts)
        from affront.text.tokenizer import tokens_view

        tokens = [tokens_view(text) for text in texts]
        return tokens if view == "tokens" else self.vectors.pool(tokens)

    def predict(self, texts: Sequence[str]) -> dict[str, Predictions]:
        return self.model.predict_levels(self.view(texts))
