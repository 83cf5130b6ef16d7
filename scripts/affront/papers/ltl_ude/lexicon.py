"""Lexical matching: a post is offensive if it holds a word or phrase from the lists."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from affront.files import read_json, write_json
from affront.models.base import Examples, Job, Model, Posts, Predictions
from affront.papers.ltl_ude.word_lists import read_terms
from affront.text.tokenizer import tokenize


class Lexicon(Model):
    def fit(self, examples: Examples, job: Job) -> None:
        terms = (term for path in job.files["lexicons"] for term in read_terms(path))
        self.terms = {tuple(tokenize(term)) for term in terms} - {()}
        # Labels have any names: the offensive one is the one whose posts match most often.
        hits = self.matches(examples.posts)
        rates = {label: hits[examples.labels == label].mean() for label in self.labels}
        ranked = sorted(self.labels, key=rates.__getitem__)
        self.answers = [ranked[0], ranked[-1]]

    def matches(self, posts: Sequence[Sequence[str]]) -> np.ndarray:
        sizes: dict[str, set[int]] = {}
        for term in self.terms:
            sizes.setdefault(term[0], set()).add(len(term))
        found = [
            any(
                tuple(post[start : start + size]) in self.terms
                for start, token in enumerate(post)
                for size in sizes.get(token, ())
            )
            for post in posts
        ]
        return np.array(found, dtype=int)

    def predict(self, posts: Posts) -> Predictions:
        return Predictions(np.array(self.answers, dtype=object)[self.matches(posts)])

    def save(self, folder: Path) -> None:
        write_json(folder / "lexicon.json", {"answers": self.answers, "terms": sorted(self.terms)})

    def load(self, folder: Path) -> None:
        saved = read_json(folder / "lexicon.json")
        self.answers, self.terms = saved["answers"], set(map(tuple, saved["terms"]))
