"""Recording decisions and undoing them. None replaces one that its maker has not seen."""

import time
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from affront.errors import AffrontError
from affront.review.filters import Filter, look
from affront.review.store import Connection, Store, one, remember, setting

Decision = Literal["remove", "keep", "skip"]
PageScope = Literal["post", "repeats", "filter"]
Scope = PageScope | Literal["file", "server"]

DONE = {"remove": "removed", "keep": "kept", "skip": "skipped"}


class Conflict(AffrontError):
    """The posts are no longer as the moderator saw them."""


class Action(NamedTuple):
    id: int
    size: int


def decide(
    store: Store, wanted: Filter, seen: str, decision: Decision, scope: PageScope, moderator: str
) -> int:
    """`seen` is the stamp of what the filter showed. Returns the action, once it is on disk."""
    with store.writing() as db:
        check_unchanged(db, wanted, seen)
        chosen = f"SELECT id, action FROM posts WHERE {wanted.where}"
        return record(db, chosen, wanted.values, decision, scope, moderator).id


def check_unchanged(db: Connection, wanted: Filter, seen: str) -> None:
    if (now := look(db, wanted)).stamp == seen:
        return
    if latest := wanted.post and current(db, wanted.post):
        raise Conflict(
            f"{latest['moderator']} has {DONE[latest['decision']]} this post meanwhile. "
            "Decide again to overrule that"
        )
    raise Conflict(f"the posts have changed since you saw them, and there are now {now.count:,}")


def current(db: Connection, post: int) -> dict[str, Any] | None:
    query = "SELECT decision, moderator, time FROM actions WHERE id = "
    row = db.execute(query + "(SELECT action FROM posts WHERE id = ?)", [post]).fetchone()
    return row and dict(row)


def record(
    db: Connection,
    chosen: str,
    values: Mapping[str, Any],
    decision: Decision,
    scope: Scope,
    moderator: str,
) -> Action:
    """`chosen` selects the id and the present action of each post."""
    action = 1 + (one(db, "SELECT seq FROM sqlite_sequence WHERE name = 'actions'") or 0)
    size = db.execute(f"INSERT INTO changes SELECT {action}, * FROM ({chosen})", values).rowcount
    if size:
        facts = action, decision, scope, moderator, time.time(), size
        db.execute("INSERT INTO actions VALUES (?, ?, ?, ?, ?, ?)", facts)
        db.execute(
            """UPDATE posts SET action = ?1, decision = ?2
            WHERE id IN (SELECT post FROM changes WHERE action = ?1)""",
            (action, decision),
        )
        count_changes(db, size)
    return Action(action, size)


def undo(store: Store, action: int) -> int:
    """Returns how many of its posts were decided on again since. Those are left as they are."""
    with store.writing() as db:
        restored = db.execute(
            """UPDATE posts
            SET action = previous, decision = (SELECT decision FROM actions WHERE id = previous)
            FROM changes WHERE changes.action = ?1 AND id = post AND posts.action = ?1""",
            [action],
        ).rowcount
        count_changes(db, restored)
        db.execute(
            """DELETE FROM changes WHERE action = ?1
            AND previous IS (SELECT action FROM posts WHERE id = post)""",
            [action],
        )
        return one(db, "SELECT count(*) FROM changes WHERE action = ?", action)


def count_changes(db: Connection, posts: int) -> None:
    """So that learning knows when it is due."""
    remember(db, "changes", setting(db, "changes", 0) + posts)
