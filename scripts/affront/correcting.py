"""Scoring and ranking with what a review project has learned."""

from collections.abc import Sequence
from dataclasses import replace

import msgspec
import numpy as np
import pyarrow as pa

from affront.assessor import Assessment, Assessor
from affront.heads import Head
from affront.models import decision
from affront.models.base import Predictions
from affront.models.feedback import SUREST, Feedback, chances, features
from affront.models.manifest import Manifest
from affront.models.outputs import Outputs
from affront.models.reader import Reader
from affront.policy import Policy
from affront.rules import (
    BLOCKED,
    QUOTED,
    SELF_HARM,
    THREAT,
    USUAL_PLACE,
    Rules,
    as_reasons,
    has_reason,
)
from affront.text.words import Words

PINNED = 1000  # above any other rank
BANTER = 0.25  # a threat with a smaller chance of removal is ranked like any other post
PLAIN_THREAT = 0.5  # fainter ones are mostly false, and would crowd out posts that are surely bad
PATIENCE = 25  # decisions, after which a step of the policy's order counts for one of log-odds
LOWEST_STEP = 10  # of `Rules.priorities`; all that is below a bare swear word counts alike


class CorrectedAssessor(Assessor):
    """The score becomes the chance that this community removes the post. Categories still flag."""

    def __init__(self, reader: Reader, rules: Rules, policy: Policy, feedback: Feedback) -> None:
        super().__init__(reader, rules, policy)
        self.feedback = feedback

    def assess(self, posts: pa.Array, words: Words, vectors: bool = False) -> Assessment:
        found = super().assess(posts, words, self.reader.model.has_vectors)
        stored = features(found.columns, self.rules.categories, found.vectors)
        scores = decision.shown(chances(self.feedback.log_odds(stored.astype(np.float32))))
        head = self.rules.first
        predicted = found.predicted | {
            head.name: rescaled(head, found.predicted[head.name], scores)
        }
        columns, flagged = self.rules.outputs.columns(predicted)
        columns = (
            found.columns | columns | {name: found.columns[name] for name in self.rules.categories}
        )
        found = Assessment(predicted, columns, flagged, found.blocked, found.vectors)
        if "reasons" in columns:
            found = self.decided(found, has_reason(as_reasons(columns["reasons"]), QUOTED))
            found.columns["score"] = np.where(found.blocked, 1.0, scores)
        return found if vectors else replace(found, vectors=None)


def rescaled(head: Head, predicted: Predictions, scores: np.ndarray) -> Predictions:
    """With those totals for the positive labels. Each side's labels keep their proportions."""
    old = np.column_stack([predicted.probabilities[label] for label in head.labels]) + 1e-12
    is_positive = np.isin(head.labels, head.positive)
    for side, total in (is_positive, scores), (~is_positive, 1 - scores):
        old[:, side] *= (total / old[:, side].sum(axis=1))[:, None]
    return Predictions.from_probabilities(head.labels, old)


def corrected_heads(manifest: Manifest, feedback: Feedback | None) -> Sequence[Head]:
    """The model's own threshold holds until the random sample can show a better one."""
    if not feedback or feedback.threshold is None:
        return manifest.heads
    first = Outputs(manifest.heads).top[0]
    changed = msgspec.structs.replace(first, threshold=feedback.threshold)
    return [changed if head == first else head for head in manifest.heads]


def ranks(
    rules: Rules, feedback: Feedback, odds: np.ndarray, priorities: np.ndarray, reasons: pa.Array
) -> np.ndarray:
    """The policy's order gives way to the learned one as decisions add up.

    Self-harm and blocked words stay first: that such a post was kept does not mean that it could
    have waited. So do plain threats, unless most like them were kept. A policy can move them all.
    """
    given, pinned = as_reasons(reasons), np.zeros(len(odds), bool)
    for name in rules.places.keys() & {THREAT, SELF_HARM, BLOCKED}:
        if rules.places[name] < USUAL_PLACE:
            is_plain = priorities >= rules.badness(name, np.array(PLAIN_THREAT))
            stays = name != THREAT or is_plain & (chances(odds) > BANTER)
            pinned |= has_reason(given, name) & stays
    steps = np.maximum(priorities, LOWEST_STEP) * PATIENCE / feedback.decisions
    return np.where(pinned, PINNED + priorities, odds + steps - np.log(SUREST))
