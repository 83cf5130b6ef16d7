"""The default model as it ships, among the systems on a corpus. It learns nothing there."""

from pathlib import Path

from affront.corpora.olid import HARMLESS, OFFENSIVE
from affront.files import link_tree
from affront.models.base import Examples, Job, Model, Posts, Predictions
from affront.scorer import Scorer


def as_users_get_it(model: Path, posts: Posts) -> Predictions:
    """The default model's verdict also depends on its categories, and on what a post quotes."""
    scored = Scorer(model).predict(posts).fillna({"label": HARMLESS, "score": 0})
    scores = scored["score"].to_numpy()
    return Predictions(scored["label"].to_numpy(object), {HARMLESS: 1 - scores, OFFENSIVE: scores})


class Shipped(Model):
    def fit(self, examples: Examples, job: Job) -> None:
        (self.folder,) = job.files["source"]

    def predict(self, posts: Posts) -> Predictions:
        return as_users_get_it(self.folder, posts)

    def save(self, folder: Path) -> None:
        link_tree(self.folder, folder / "shipped")

    def load(self, folder: Path) -> None:
        self.folder = folder / "shipped"
