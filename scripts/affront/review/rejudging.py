"""Bringing stored posts under a changed policy. Only those with its words are scored again."""

from collections.abc import Iterator, Sequence
from sqlite3 import Row

import msgspec
import numpy as np

from affront.policy import Policy
from affront.review.decisions import count_changes
from affront.review.judging import Verdict, judge, policy_of, stored_columns, verdicts
from affront.review.store import Connection, Store, one, transaction
from affront.scorer import Scorer
from affront.tables.table import BATCH_ROWS, as_text

UNJUDGED = """
SELECT id, text, priority, predicted FROM posts JOIN details ON post = id
WHERE source IN (SELECT id FROM sources WHERE policy = ?) AND id > ? ORDER BY id LIMIT ?
"""
UPDATES = (
    """UPDATE posts SET (wording, score, priority, reasons) = (j.wording, j.score, j.priority,
    j.reasons) FROM judged j WHERE id = j.post""",
    "UPDATE details SET predicted = j.predicted FROM judged j WHERE details.post = j.post",
    """UPDATE features SET vector = j.vector FROM judged j
    WHERE features.post = j.post AND j.vector IS NOT NULL""",
)


def apply_policy(store: Store, model: Scorer) -> None:
    with store.connected() as db:
        others = "SELECT DISTINCT policy FROM sources WHERE policy != ?"
        for (old,) in db.execute(others, [policy_of(model)]).fetchall():
            replace_policy(db, old, model)


def replace_policy(db: Connection, old: str, model: Scorer) -> None:
    """The verdicts wait in a temporary table, so that moderators are not held up."""
    db.execute(f"CREATE TEMP TABLE judged (post INTEGER PRIMARY KEY, {', '.join(Verdict._fields)})")
    policy, last, is_done = msgspec.json.decode(old, type=Policy), 0, False
    while not is_done:
        while rows := db.execute(UNJUDGED, (old, last, BATCH_ROWS)).fetchall():
            found = [(post, *verdict) for post, verdict in changed(rows, policy, model)]
            db.execute("BEGIN")
            with db:
                db.executemany("INSERT INTO judged VALUES (?, ?, ?, ?, ?, ?, ?)", found)
            last = rows[-1]["id"]
        with transaction(db):
            if is_done := not one(db, UNJUDGED, old, last, 1):  # a server may have added some
                renaming = "UPDATE sources SET policy = ? WHERE policy = ?"
                if db.execute(renaming, (policy_of(model), old)).rowcount:
                    for statement in UPDATES:
                        db.execute(statement)
                    count_changes(db, one(db, "SELECT count(vector) FROM judged"))
                    db.execute("DELETE FROM settings WHERE name = 'ranked'")
    db.execute("DROP TABLE judged")


def changed(rows: Sequence[Row], old: Policy, model: Scorer) -> Iterator[tuple[int, Verdict]]:
    rows = [row for row in rows if row["priority"] is not None]
    posts, new = as_text([row["text"] for row in rows]), model.policy
    mentioned = np.zeros(len(rows), bool)
    if (old.allow, old.block) != (new.allow, new.block):
        mentioned = old.mentions(posts) | new.mentions(posts)
    rescored = iter(judge(model, posts.filter(mentioned)))

    columns = stored_columns(model, [row["predicted"] for row in rows])
    decided = model.decide(columns, posts)
    columns |= {name: cells for name, cells in decided.items() if name in columns}
    again = verdicts(model, posts, columns, [None] * len(rows))
    for row, verdict, is_mentioned in zip(rows, again, mentioned, strict=True):
        if is_mentioned:
            yield row["id"], next(rescored)
        elif (verdict.priority, verdict.predicted) != (row["priority"], row["predicted"]):
            yield row["id"], verdict
