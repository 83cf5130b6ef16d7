"""Learning from a project's decisions, on the features that its store has cached."""

from pathlib import Path

import numpy as np

from affront.models.feedback import LEARNED, Feedback, identity
from affront.review.judging import stored_features
from affront.review.learner import fit
from affront.review.sample import SAMPLE
from affront.review.store import Connection, Store, remember, setting
from affront.scorer import Scorer

FEW = 5  # decisions between fits, while people work
FEWEST = 10  # decisions to learn from; and of each kind in the sample, to set a threshold
MOST = 20_000  # decisions in a fit. Those made one by one on the page come first
BULK_WORTH = 20  # a decision on all that a filter shows counts as at most so many
POOL = 4000

# Repeats count once. SQLite takes the other columns from the row that has the max().
DECIDED = f"""
SELECT vector, removed, sampled, iif(scope = 'filter', min(1, {BULK_WORTH}.0 / size), 1) FROM (
  SELECT posts.id, posts.decision = 'remove' removed, scope, size,
    max(2 * (scope != 'filter') + (posts.id IN ({SAMPLE}))) % 2 sampled
  FROM posts JOIN actions ON actions.id = action
  WHERE posts.decision != 'skip' AND score IS NOT NULL
  GROUP BY +wording, removed
  ORDER BY scope NOT IN ('post', 'repeats'), scope = 'filter', wording LIMIT {MOST}
) JOIN features ON post = id
"""
TYPICAL = (
    f"SELECT vector FROM posts CROSS JOIN features ON post = id ORDER BY fingerprint LIMIT {POOL}"
)


def learn(store: Store, model: Scorer, folder: Path, after: int) -> None:
    """If at least `after` decisions have changed since the last time."""
    if model.rules.has_several:  # it has no one score to correct
        return
    with store.reading() as db:
        changes, known = setting(db, "changes", 0), setting(db, "learned", {"changes": 0})
        is_lost = known.get("is_saved") and not (folder / LEARNED).exists()
        if changes - known["changes"] < after and not is_lost:
            return
        feedback = fitted(db, model)
    if feedback:
        feedback.write(folder)
    else:
        (folder / LEARNED).unlink(missing_ok=True)
    with store.writing() as db:
        remember(db, "learned", {"changes": changes, "is_saved": bool(feedback)})


def fitted(db: Connection, model: Scorer) -> Feedback | None:
    if len(rows := db.execute(DECIDED).fetchall()) < FEWEST:
        return None
    blobs, *facts = zip(*rows, strict=True)
    removed, sampled, counts = map(np.array, facts, (bool, bool, float), strict=True)
    pool = stored_features([blob for (blob,) in db.execute(TYPICAL)])
    found = fit(stored_features(blobs), removed, counts, pool, 1 + len(model.categories))
    return Feedback(
        identity(model.manifest),
        len(rows),
        tuple(found.weights.tolist()),
        found.intercept,
        threshold(found.held_out[sampled], removed[sampled]),
    )


def threshold(scores: np.ndarray, removed: np.ndarray) -> float | None:
    if min(removed.sum(), (~removed).sum()) < FEWEST:
        return None
    from affront.training.thresholds import choose, operating_points

    best, _ = choose(operating_points(scores, removed), None, scores)
    return float(best["threshold"])
