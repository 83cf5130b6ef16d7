"""Running a model on a batch, with quotes set apart and a policy's words taken into account."""

from dataclasses import dataclass, replace
from threading import Semaphore

import numpy as np
import pyarrow as pa

from affront.models.base import Predictions
from affront.models.passage_classifier import PassageClassifier
from affront.models.reader import Reader
from affront.policy import Policy
from affront.rules import THREAT, Columns, Rules
from affront.text.normaliser import normalise
from affront.text.quotes import find_replies, own_words
from affront.text.words import Words, as_arrow

ANY_POST = "hello"  # to see what the model gives


@dataclass
class Assessment:
    predicted: dict[str, Predictions]
    columns: Columns
    flagged: np.ndarray
    blocked: np.ndarray
    vectors: np.ndarray | None


class Assessor:
    """Its methods take readable posts twice over: as they were typed, and normalised."""

    def __init__(self, reader: Reader, rules: Rules, policy: Policy) -> None:
        self.reader, self.rules, self.terms = reader, rules, policy.terms()
        self.sets_quotes_apart = reader.manifest.quotes == "apart"
        self.turns = Semaphore(reader.model.concurrency)

    def assess(self, posts: pa.Array, words: Words, vectors: bool = False) -> Assessment:
        replies = find_replies(posts) if self.sets_quotes_apart else None
        if replies is None or not len(rows := replies.rows):
            return self.assess_whole(posts, words, vectors)
        own = replaced(posts, words, rows, replies.own, normalise(replies.own))
        found = self.assess_whole(*own, vectors)
        # The whole post is read too, or abuse could hide by lying half within a quote.
        others = self.assess_whole(
            pa.concat_arrays([replies.quoted, as_arrow(posts.take(rows))]),
            normalise(replies.quoted) + words.take(rows),
        )
        in_quote, in_whole = others.flagged.reshape(2, -1)
        quoted = np.zeros(len(posts), bool)
        quoted[rows] = in_quote | (in_whole & ~found.flagged[rows])
        if THREAT in self.rules.categories:
            threats, elsewhere = found.columns[THREAT], others.columns[THREAT].reshape(2, -1)
            threats[rows] = np.max([threats[rows], *elsewhere], axis=0)
        return self.decided(found, quoted)

    def assess_whole(self, posts: pa.Array, words: Words, vectors: bool = False) -> Assessment:
        blocked = np.zeros(len(posts), bool)
        if self.terms:
            mentions = self.terms.find(posts, words)
            blocked, rows, masked = mentions.blocked, mentions.masked_rows, mentions.masked
            posts, words = replaced(posts, words, rows, masked, Words.of(masked))
        predicted, pooled = self.predict(posts, words, vectors)
        found = Assessment(predicted, *self.rules.outputs.columns(predicted), blocked, pooled)
        if self.rules.adds_reasons or self.sets_quotes_apart:
            return self.decided(found, quoted=np.zeros_like(blocked))
        return found

    def decided(self, found: Assessment, quoted: np.ndarray) -> Assessment:
        outputs = self.rules.outputs
        columns = found.columns | self.rules.decide(found.columns, found.blocked, quoted)
        if not self.rules.has_several:
            labels = {self.rules.first.name: columns["label"]}
            columns |= outputs.nested_columns(found.predicted, labels)
        flagged = outputs.is_positive(columns["label"]) | columns["reasons"].astype(bool)
        return replace(found, columns=columns, flagged=flagged)

    def blocked(self, posts: pa.Array) -> np.ndarray:
        """Which posts have a blocked word of their own. No model is run."""
        if not (self.terms and self.terms.blocks):
            return np.zeros(len(posts), bool)
        own = own_words(posts) if self.sets_quotes_apart else posts
        return self.terms.find(own, normalise(own)).blocked

    def predict(
        self, posts: pa.Array, words: Words, vectors: bool
    ) -> tuple[dict[str, Predictions], np.ndarray | None]:
        model = self.reader.model
        with self.turns:
            if isinstance(model, PassageClassifier):
                if not vectors:
                    return model.predict_normalised(words), None
                logits, pooled = model.read_with_vectors(words)
                return model.calibrated(logits), pooled
            # Not every class takes an empty batch.
            predicted = self.reader.predict(posts.to_pylist() or [ANY_POST])
        return {head: found.take(np.arange(len(posts))) for head, found in predicted.items()}, None


def replaced(
    posts: pa.Array, words: Words, rows: np.ndarray, new_posts: pa.Array, new_words: Words
) -> tuple[pa.Array, Words]:
    if not len(rows):
        return posts, words
    order = np.arange(len(posts))
    order[rows] = len(posts) + np.arange(len(rows))
    return pa.concat_arrays([as_arrow(posts), new_posts]).take(order), (words + new_words).take(
        order
    )
