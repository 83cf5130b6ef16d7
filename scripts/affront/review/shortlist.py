"""Ranking the undecided posts by what has been learned.

Only the top of that order is stored: writing a million ranks would hold up the moderators.
"""

import heapq

import msgspec
import numpy as np

from affront.correcting import corrected_heads, ranks
from affront.files import fingerprint
from affront.models.feedback import Feedback, chances
from affront.review.judging import policy_of, stored_features
from affront.review.store import Connection, Store, one, remember, setting
from affront.rules import TOXICITY, Rules
from affront.scorer import Scorer
from affront.tables.table import as_text

LENGTH = 20_000
AT_ONCE = 2000

Entry = tuple[float, int, bool]  # a rank, minus the post's id, and whether removal is likely


def rank(store: Store, model: Scorer, feedback: Feedback | None) -> None:
    """All again if the learning or the policy has changed, or else only the new posts."""
    with store.reading() as db:
        basis = fingerprint(
            [msgspec.to_builtins(feedback), setting(db, "learned"), policy_of(model)]
        )
        known, last = setting(db, "ranked", (None, 0))
        newest = one(db, "SELECT max(id) FROM posts") or 0
        if known == basis and last >= newest:
            return
        after = last if known == basis else 0
        best = top(db, model, feedback, after) if feedback else []
    with store.writing() as db:
        db.execute("DELETE FROM shortlist WHERE post > ?", [after])
        db.executemany("INSERT INTO shortlist (rank, post, likely) VALUES (?, -?, ?)", best)
        remember(db, "ranked", (basis, newest))


def top(db: Connection, model: Scorer, feedback: Feedback, after: int) -> list[Entry]:
    rules = Rules(corrected_heads(model.manifest, feedback), model.policy, None)
    threshold = rules.chosen.get(TOXICITY, rules.usual[TOXICITY])
    query = "SELECT id, priority, reasons, vector FROM posts JOIN features ON post = id"
    cursor = db.execute(f"{query} WHERE id > ? AND decision IS NULL", [after])
    best: list[Entry] = []
    while rows := cursor.fetchmany(AT_ONCE):
        ids, priorities, reasons, blobs = zip(*rows, strict=True)
        odds = feedback.log_odds(stored_features(blobs))
        order = ranks(rules, feedback, odds, np.array(priorities), as_text(reasons))
        likely = chances(odds) >= threshold
        for at in np.flatnonzero(order > (best[0][0] if len(best) == LENGTH else -np.inf)):
            entry = float(order[at]), -ids[at], bool(likely[at])
            (heapq.heappushpop if len(best) == LENGTH else heapq.heappush)(best, entry)
    return best
