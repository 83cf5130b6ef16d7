"""A user's own model class, which notes what it is shown."""

from pathlib import Path

import numpy as np

from affront.models.base import Model, Predictions


class Spy(Model):
    def __init__(self, word, fail=False):
        self.word, self.fail = word, fail

    def fit(self, examples, job):
        if self.fail:
            raise ValueError("asked to fail")
        Path("seen.txt").write_text("\n".join(examples.posts))

    def predict(self, posts):
        return Predictions(np.array(["OFF" if self.word in post else "NOT" for post in posts]))

    def save(self, folder):
        pass

    def load(self, folder):
        pass
