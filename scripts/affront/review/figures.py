"""What is left, how well the model does, the weekly trend, and the authors."""

from collections import defaultdict
from typing import Any

import numpy as np

from affront.evaluation.metrics import wilson
from affront.models.outputs import SEPARATOR
from affront.review.filters import DAY
from affront.review.sample import SAMPLE
from affront.review.store import Connection, Store

FEWEST_SAMPLED, FEWEST_FOR_SHARE = 30, 10
BANDS = (0.1, 0.3, 0.7)  # of the model's score. Bad posts are estimated in each by itself
DRAWS = 4000
WEEKS, AUTHORS = 26, 15
MONDAY, WEEK = -3 * DAY, 7 * DAY  # 1970 began on a Thursday


def counts(store: Store) -> dict[str, Any]:
    with store.reading() as db:
        found = db.execute(
            """SELECT count(*) total, total(decision IS NULL AND score IS NOT NULL) undecided,
            total(decision = 'remove') remove, total(decision = 'keep') keep,
            total(decision = 'skip') skip, group_concat(DISTINCT language) languages FROM posts"""
        ).fetchone()
    numbers = dict(found)
    languages = sorted(filter(None, (numbers.pop("languages") or "").split(",")))
    return {"counts": {name: int(value) for name, value in numbers.items()}, "languages": languages}


def sources(store: Store) -> list[dict[str, Any]]:
    query = """SELECT name, added, posts FROM sources
        JOIN (SELECT source id, count(*) posts FROM posts GROUP BY source) USING (id)"""
    with store.reading() as db:
        return list(map(dict, db.execute(f"{query} ORDER BY id DESC")))


def figures(store: Store) -> dict[str, Any]:
    with store.reading() as db:
        db.execute(f"CREATE TEMP TABLE sample AS {SAMPLE}")
        by_eye = "action IN (SELECT id FROM actions WHERE scope != 'filter' AND decision != 'skip')"
        removed, flagged = "(decision = 'remove')", "(reasons IS NOT NULL)"
        return {
            "agreement": share(db, f"{removed} = {flagged}", f"id IN sample AND {by_eye}"),
            "upheld": share(db, removed, f"{flagged} AND {by_eye}"),
            "authors": authors(db),
            **bad_posts_left(db),
            **trend(db),
        }


def share(db: Connection, hit: str, among: str) -> dict[str, float] | None:
    part, whole = db.execute(f"SELECT sum({hit}), count(*) FROM posts WHERE {among}").fetchone()
    if whole < FEWEST_FOR_SHARE:
        return None
    low, high = map(float, wilson(np.asarray(part), whole))
    return {"part": part, "whole": whole, "low": low, "high": high}


def bad_posts_left(db: Connection) -> dict[str, Any]:
    """In each band: the bad posts that the sample implies, less those that were removed."""
    rows = db.execute(
        f"""SELECT count(*), total(decision = 'remove'), total(decision = 'keep'),
        total(id IN sample), total(id IN sample AND decision = 'remove')
        FROM posts WHERE score IS NOT NULL
        GROUP BY {" + ".join(f"(score >= {edge})" for edge in BANDS)}"""
    ).fetchall()
    posts, removed, kept, sampled, bad = np.array(rows, int).reshape(-1, 5).T
    found = {"sample": int(sampled.sum()), "fewest": FEWEST_SAMPLED, "left": None}
    undecided = posts - removed - kept
    if sampled.sum() < FEWEST_SAMPLED and undecided.any():
        return found
    # Jeffreys' prior for each band's rate, held to what the decisions so far allow.
    from scipy.stats import betabinom

    others, rate = posts - sampled, (bad + 0.5, sampled - bad + 0.5)
    rng, left = np.random.default_rng(0), np.zeros(DRAWS, int)
    for band, found_outside in enumerate(removed - bad):
        possible = np.arange(undecided[band] + 1)
        odds = betabinom.logpmf(found_outside + possible, others[band], *(r[band] for r in rate))
        weights = np.exp(odds - odds.max())
        left += rng.choice(possible, DRAWS, p=weights / weights.sum())
    low, middle, high = np.percentile(left, [2.5, 50, 97.5]).round().astype(int).tolist()
    return found | {"left": {"low": low, "middle": middle, "high": high}}


def trend(db: Connection) -> dict[str, Any]:
    rows = db.execute(
        f"""SELECT CAST((time - {MONDAY}) / {WEEK} AS INTEGER) week, reasons, count(*) FROM posts
        WHERE reasons IS NOT NULL AND time IS NOT NULL GROUP BY week, reasons ORDER BY week"""
    ).fetchall()
    weeks = range(rows[0]["week"], rows[-1]["week"] + 1)[-WEEKS:] if rows else range(0)
    by_reason: dict[str, list[int]] = defaultdict(lambda: [0] * len(weeks))
    for week, reasons, posts in rows:
        for reason in reasons.split(SEPARATOR) if week in weeks else ():
            by_reason[reason][weeks.index(week)] += posts
    return {
        "weeks": [MONDAY + WEEK * week for week in weeks],
        "trend": dict(sorted(by_reason.items(), key=lambda item: -sum(item[1]))),
    }


def authors(db: Connection) -> list[dict[str, Any]]:
    query = f"""
    SELECT author, sum(decision IS 'remove') removed, count(reasons) flagged, count(*) posts
    FROM posts WHERE author IS NOT NULL GROUP BY author HAVING removed OR flagged
    ORDER BY removed DESC, flagged DESC, author LIMIT {AUTHORS}"""
    return list(map(dict, db.execute(query)))
