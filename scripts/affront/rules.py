"""A policy applied to one model: from scores to a label, reasons and a place in the queue."""

import logging
from collections.abc import Collection, Mapping, Sequence
from math import inf
from typing import Any

import numpy as np
import pyarrow as pa
from msgspec.structs import replace

from affront.errors import AffrontError, unknown
from affront.heads import Head
from affront.models import decision
from affront.models.outputs import SEPARATOR, Outputs, listed
from affront.policy import LAST_PLACE, OFF, Policy
from affront.tables.columns import name_key

log = logging.getLogger(__name__)

Columns = dict[str, np.ndarray]

TOXICITY, THREAT, SELF_HARM, SEVERE = "toxicity", "threat", "self_harm", "severe"
BLOCKED, QUOTED = "blocked_word", "quoted"
GRAVE = (THREAT, "identity_attack", SEVERE)  # offensive, however politely put
URGENT = (THREAT, SELF_HARM)  # a raised `threshold` does not hide these
USUAL_PLACE = 3
PLACES = {
    THREAT: 1,
    SELF_HARM: 1,
    "identity_attack": 1,
    SEVERE: 2,
    BLOCKED: 2,
    "insult": USUAL_PLACE,
    "sexual": USUAL_PLACE,
    TOXICITY: USUAL_PLACE,
    "profanity": 4,
    QUOTED: LAST_PLACE,
}


class Rules:
    """A policy's thresholds never change a score, so stored scores can be decided on again."""

    def __init__(self, heads: Sequence[Head], policy: Policy, threshold: float | None) -> None:
        own = Outputs(heads)
        self.first, self.has_several = own.top[0], len(own.top) > 1
        self.categories = [str(head.column) for head in own.categories]
        named = {str(head.column) if self.has_several else TOXICITY: head for head in own.top}
        named |= dict(zip(self.categories, own.categories, strict=True))
        self.usual = {
            name: 0.5 if head.threshold is None else head.threshold for name, head in named.items()
        }

        chosen = by_name(policy.thresholds, named, PLACES.keys() - {BLOCKED, QUOTED})
        self.chosen = {name: inf if value == OFF else value for name, value in chosen.items()}
        self.limits: dict[str, Any] = {
            name: self.limit(name, head, threshold) for name, head in named.items()
        }
        limited = {head.name: self.limits[name] for name, head in named.items()}
        self.outputs = Outputs(
            [replace(head, threshold=limited.get(head.name, head.threshold)) for head in heads]
        )
        # `threshold` promises that the score alone decides, but for what the policy itself sets.
        self.decisive = {*self.chosen, *(GRAVE if threshold is None else ())}

        reasons = [*named, BLOCKED, QUOTED]
        usual = {} if self.has_several else PLACES  # a user's column may have a category's name
        self.places = {name: usual.get(name, USUAL_PLACE) for name in named}
        self.places |= {name: PLACES[name] for name in (BLOCKED, QUOTED)}
        self.places |= by_name(policy.queue, reasons, PLACES)
        self.adds_reasons = bool(self.categories or policy.block)
        if policy.block and not self.first.positive:
            raise AffrontError("blocked words need a model that has a positive label")

    def limit(self, name: str, head: Head, threshold: float | None) -> float | None:
        if threshold is None:
            return self.chosen.get(name, self.usual[name] if self.categories else head.threshold)
        if head.category:
            raised = self.usual[name] if name in URGENT else max(self.usual[name], threshold)
            return self.chosen.get(name, raised)
        return self.chosen.get(name, threshold) if self.has_several else threshold

    @property
    def thresholds(self) -> dict[str, float | None]:
        found = {name: None if limit == inf else limit for name, limit in self.limits.items()}
        return {TOXICITY: None} | found

    def decide(self, columns: Columns, blocked: np.ndarray, quoted: np.ndarray) -> Columns:
        """`label`, `score` and `reasons`, from the columns that `outputs` gives."""
        label, score = columns["label"], columns["score"]
        if self.categories:
            columns = self.sparing_authors_at_risk(columns)
            score = self.toxicity(columns)
            offends, reasons = self.by_category(columns | {"score": score})
            label = np.array(decision.sides(self.first), object)[offends.astype(int)]
            reasons[TOXICITY] &= ~blocked
        else:
            offends = self.outputs.is_positive(label)
            names = self.limits if self.has_several else ()
            given = as_reasons(columns["reasons"]) if names else None
            reasons = {name: has_reason(given, name) for name in names}
        if blocked.any():
            label = np.where(blocked & ~offends, self.first.positive[0], label)
            score = np.where(blocked & ~np.isnan(score), 1.0, score)
        reasons |= {BLOCKED: blocked, QUOTED: quoted}
        badness = [self.badness(name, columns.get(name, score)) for name in reasons]
        worst_first = listed(list(reasons), np.array(list(reasons.values())), np.array(badness))
        return {"label": label, "score": score, "reasons": worst_first}

    def sparing_authors_at_risk(self, columns: Columns) -> Columns:
        """Urging self-harm is severe, so a post on it is a little severe even as a cry for help.

        It counts as severe only where urging is the likelier reading.
        """
        if not {SELF_HARM, SEVERE} <= set(self.categories):
            return columns
        self_harm, severe = columns[SELF_HARM], columns[SEVERE]
        at_risk = (self_harm >= self.usual[SELF_HARM]) & (severe < self_harm / 2)
        return columns | {SEVERE: np.where(at_risk, 0, severe)}

    def toxicity(self, columns: Columns) -> np.ndarray:
        """A post of a grave category is at least as toxic as it is that, and toxic enough."""
        score = columns["score"]
        for name in set(GRAVE).intersection(self.categories):
            floor = np.maximum(columns[name], self.usual[TOXICITY])
            score = np.where(columns[name] >= self.usual[name], np.maximum(score, floor), score)
        return score

    def by_category(self, columns: Columns) -> tuple[np.ndarray, Columns]:
        """Which posts offend, and which have each reason."""
        reasons = {name: columns[name] >= self.limits[name] for name in self.categories}
        decided, explained, waived, stands = np.zeros((4, len(columns["score"])), bool)
        for name in set(self.categories) - {SELF_HARM}:  # to be at risk is no offence
            is_found = columns[name] >= self.usual[name]
            decided |= reasons[name] & (name in self.decisive)
            explained |= reasons[name]
            waived |= is_found & ~reasons[name] & (name in self.chosen)
            stands |= reasons[name] if name in self.chosen else is_found
        # Toxicity is excused where the policy lets pass every category that accounts for it.
        offends = decided | ((columns["score"] >= self.limits[TOXICITY]) & (stands | ~waived))
        return offends, reasons | {TOXICITY: offends & ~explained}

    def badness(self, reason: str, scores: np.ndarray) -> np.ndarray:
        """Its place counts for more than any score."""
        return 2 * (LAST_PLACE + 1 - self.places[reason]) + np.nan_to_num(scores)

    def flagged(self, columns: Mapping[str, pa.Array]) -> np.ndarray:
        flagged = self.outputs.is_positive(as_numpy(columns["label"]))
        return (
            flagged | as_numpy(columns["reasons"].is_valid()) if "reasons" in columns else flagged
        )

    def priorities(self, columns: Mapping[str, pa.Array]) -> np.ndarray:
        priorities = scores = as_numpy(columns["score"]).astype(float)
        if "reasons" not in columns:
            return scores
        given = as_reasons(columns["reasons"])
        for name in self.places:
            applies = has_reason(given, name)
            if name == TOXICITY and not (self.categories or self.has_several):
                applies = self.outputs.is_positive(as_numpy(columns["label"]))
                applies &= ~has_reason(given, BLOCKED)
            own = as_numpy(columns[name]) if name in self.categories else scores
            badness = self.badness(name, own.astype(float))
            priorities = np.where(applies, np.maximum(priorities, badness), priorities)
        return priorities


def by_name(
    table: Mapping[str, Any], names: Collection[str], elsewhere: Collection[str]
) -> dict[str, Any]:
    """A policy's table, under the model's names. One policy can serve several models."""
    spelt = {name_key(name): name for name in names}
    found: dict[str, Any] = {}
    for typed, value in table.items():
        key = name_key(typed) if name_key(typed) in spelt else name_key(typed.replace("-", " "))
        if (name := spelt.get(key)) in found:
            raise AffrontError(f"the policy names {name} twice in one table")
        if name:
            found[name] = value
        elif key in map(name_key, elsewhere):
            log.warning(f"this model does not score {typed}, so the policy's rule for it is unused")
        else:
            raise AffrontError(f"the policy has an {unknown('name', typed, [*names, *elsewhere])}")
    return found


def as_numpy(cells: pa.Array) -> np.ndarray:
    return cells.to_numpy(zero_copy_only=False)


def as_reasons(cells: pa.Array | np.ndarray) -> pa.DictionaryArray:
    """Few lists of reasons are distinct, so Python reads each once."""
    return pa.array(cells, pa.large_string()).fill_null("").dictionary_encode()


def has_reason(reasons: pa.DictionaryArray, name: str) -> np.ndarray:
    lists = reasons.dictionary.to_pylist()
    has = [SEPARATOR + name + SEPARATOR in SEPARATOR + some + SEPARATOR for some in lists]
    return np.array(has, bool)[reasons.indices.to_numpy()]
