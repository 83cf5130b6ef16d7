"""Listing posts, worst first, and handing each open page one that no other page has."""

import json
import time
from collections.abc import Sequence
from sqlite3 import Row
from typing import Any

from affront.models.outputs import SEPARATOR
from affront.review.decisions import current
from affront.review.filters import STAMP, STATES, Filter, look
from affront.review.sample import EVERY
from affront.review.store import Connection, Store, one
from affront.rules import TOXICITY
from affront.scorer import Scorer

LISTED = 50
LOOKED_AT = 2000  # of the first posts, to find that many that are not repeats
SNIPPET = 160  # characters
HOLD_SECONDS = 120  # an open page renews its hold

FREE = "wording NOT IN (SELECT wording FROM holds WHERE page != :page AND until > :now)"


def listing(store: Store, wanted: Filter) -> dict[str, Any]:
    """How many posts the filter shows, and the first of them, with repeats merged."""
    with store.reading() as db:
        db.execute("PRAGMA temp_store = MEMORY")
        # The filter runs once, since a search reads every post.
        matches = f"SELECT id, action, priority FROM posts NOT INDEXED WHERE {wanted.where}"
        db.execute("CREATE TEMP TABLE shown (id INTEGER PRIMARY KEY, action, priority)")
        db.execute(f"INSERT INTO shown {matches}", wanted.values)
        count, stamp = db.execute(f"SELECT {STAMP} FROM shown").fetchone()
        entries: dict[int, dict[str, Any]] = {}
        for post in first_shown(db, wanted.state):
            row = db.execute("SELECT * FROM posts WHERE id = ?", [post]).fetchone()
            key = post if wanted.like or wanted.state == "sample" else row["wording"]
            if key in entries:
                entries[key]["repeats"] += 1
            elif len(entries) == LISTED:
                break
            else:
                entries[key] = entry(db, row, is_blind=wanted.state == "sample")
    return {"count": count, "stamp": stamp, "posts": list(entries.values())}


def first_shown(db: Connection, state: str) -> list[int]:
    if state == "sample":
        orders = [f"posts WHERE {STATES['sample']} AND +id IN (SELECT id FROM shown) ORDER BY draw"]
    elif state in ("queue", "undecided"):
        orders = [
            "shortlist CROSS JOIN shown ON id = post ORDER BY rank DESC, id",
            "shown ORDER BY priority DESC, id",
        ]
    else:
        orders = ["shown ORDER BY action DESC, priority DESC, id"]  # the latest decision first
    found: dict[int, None] = {}
    for order in orders:
        if len(found) < LOOKED_AT:
            found |= {
                post: None for (post,) in db.execute(f"SELECT id FROM {order} LIMIT {LOOKED_AT}")
            }
    return list(found)


def entry(db: Connection, row: Row, is_blind: bool) -> dict[str, Any]:
    return {
        "id": row["id"],
        "text": text_of(db, row["id"])[:SNIPPET],
        "reasons": [] if is_blind else reasons_of(row),
        "decision": row["decision"],
        "repeats": 1,
    }


def take(
    store: Store, page: str, among: Sequence[int], wanted: Filter | None = None
) -> dict[str, Any] | None:
    """Hold the first of these posts that is free, in place of the page's last one.

    With a filter, the post must still match it, and the plain queue mixes in random picks.
    """
    values = (wanted or Filter()).values | {"page": page, "now": (now := time.time())}
    matches = f"SELECT * FROM posts WHERE {wanted.where if wanted else 'true'}"
    candidate = f"{matches} AND id = :id AND (decision IS NOT NULL OR {FREE})"
    with store.writing() as db:
        rows = (db.execute(candidate, values | {"id": post}).fetchone() for post in among)
        row, sampled = next(filter(None, rows), None), bool(wanted and wanted.state == "sample")
        if row and wanted == Filter() and is_time_to_sample(db):
            first = f"SELECT * FROM posts WHERE {STATES['sample']} AND {FREE} ORDER BY draw LIMIT 1"
            if pick := db.execute(first, values).fetchone():
                row, sampled = pick, True
        if row or wanted or not among:  # a move that fails leaves the page where it was
            db.execute("DELETE FROM holds WHERE page = :page OR until < :now", values)
        if row and row["decision"] is None:
            held = page, row["wording"], now + HOLD_SECONDS
            db.execute("INSERT INTO holds VALUES (?, ?, ?)", held)
        return row and card(db, row) | {"sampled": sampled}


def is_time_to_sample(db: Connection) -> bool:
    return (one(db, "SELECT max(id) FROM actions") or 0) % EVERY == EVERY - 1


def keep_holding(store: Store, page: str) -> None:
    with store.writing() as db:
        db.execute("UPDATE holds SET until = ? WHERE page = ?", (time.time() + HOLD_SECONDS, page))


def card(db: Connection, row: Row) -> dict[str, Any]:
    post = row["id"]
    predicted = json.loads(one(db, "SELECT predicted FROM details WHERE post = ?", post))
    return {name: row[name] for name in ("id", "outside_id", "author", "time", "language")} | {
        "text": text_of(db, post),
        "reasons": reasons_of(row),
        "scores": {name: predicted.get(name) for name in reasons_of(row)}
        | {TOXICITY: row["score"]},
        "status": predicted["status"],
        "likely": not row["reasons"]
        and one(db, "SELECT likely FROM shortlist WHERE post = ?", post),
        "decided": current(db, post),
        "version": other_version(db, row),
        "copies": one(db, "SELECT count(*) FROM posts WHERE wording = ?", row["wording"]),
        "itself": look(db, Filter("any", post=post)),
        "repeats": look(db, Filter("undecided", like=post)) if row["decision"] is None else None,
    }


def other_version(db: Connection, row: Row) -> dict[str, Any] | None:
    """Of an edited post: the latest version, or for that one, the one before it."""
    found = db.execute(
        """SELECT id, decision FROM posts WHERE outside_id = :outside_id AND author IS :author
        AND id != :id ORDER BY id DESC LIMIT 1""",
        dict(row),
    ).fetchone()
    return found and {
        "text": text_of(db, found["id"])[: 3 * SNIPPET],
        "decision": found["decision"],
        "is_later": found["id"] > row["id"],
    }


def passage(store: Store, model: Scorer, post: int) -> str | None:
    with store.reading() as db:
        query = "SELECT text, reasons FROM posts JOIN details ON post = id WHERE id = ?"
        row = db.execute(f"{query} AND score IS NOT NULL", [post]).fetchone()
    return row and model.passages([row["text"]], [row["reasons"]])[0]


def text_of(db: Connection, post: int) -> str:
    return one(db, "SELECT text FROM details WHERE post = ?", post)


def reasons_of(row: Row) -> list[str]:
    return row["reasons"].split(SEPARATOR) if row["reasons"] else []
