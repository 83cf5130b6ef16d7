"""Which posts a moderator means, as SQL."""

import unicodedata
from calendar import timegm
from datetime import date
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct
from msgspec.structs import asdict

from affront.models.outputs import SEPARATOR
from affront.review.store import Connection

DAY = 86_400
Id = Annotated[int, Meta(ge=0, lt=2**62)]
State = Literal["queue", "undecided", "sample", "skip", "remove", "keep", "any"]

STATES: dict[State, str] = {
    "queue": """decision IS NULL
        AND (reasons IS NOT NULL OR +id IN (SELECT post FROM shortlist WHERE likely))""",
    "undecided": "decision IS NULL",
    "sample": "decision IS NULL AND draw IS NOT NULL AND score IS NOT NULL",
    "skip": "decision = 'skip'",
    "remove": "decision = 'remove'",
    "keep": "decision = 'keep'",
    "any": "true",
}
CONDITIONS = {
    "post": "id = :post",
    "like": "wording = (SELECT wording FROM posts WHERE id = :like)",
    "category": f"instr('{SEPARATOR}' || reasons || ',', '{SEPARATOR}' || :category || ',')",
    "language": "language = :language",
    "author": "author = :author",
    "since": "time >= :since",
    "until": f"time < :until + {DAY}",
    "before": "time < :before",
    "search": "instr((SELECT folded FROM texts WHERE post = posts.id), :search)",
}


class Filter(Struct, frozen=True, forbid_unknown_fields=True):
    state: State = "queue"
    post: Id | None = None
    like: Id | None = None  # this post and its repeats
    category: str | None = None
    language: str | None = None
    author: str | None = None
    since: date | None = None
    until: date | None = None  # this day too
    before: date | None = None
    search: Annotated[str, Meta(max_length=200)] | None = None

    @property
    def where(self) -> str:
        """A condition on `posts`, whose parameters are `values`."""
        chosen = (sql for name, sql in CONDITIONS.items() if getattr(self, name) is not None)
        return " AND ".join([STATES[self.state], *chosen])

    @property
    def values(self) -> dict[str, Any]:
        return {
            name: timegm(value.timetuple()) if isinstance(value, date) else value
            for name, value in asdict(self).items()
        } | {
            "search": folded(self.search or ""),
            "author": unicodedata.normalize("NFC", self.author or "").strip(),
        }


class Seen(Struct):
    """What a filter showed. The stamp changes if a post joins, leaves or is decided on."""

    count: int
    stamp: str


STAMP = "count(*), printf('%d-%d-%d', count(*), sum(id), sum(action))"


def look(db: Connection, wanted: Filter) -> Seen:
    query = f"SELECT {STAMP} FROM posts WHERE {wanted.where}"
    return Seen(*db.execute(query, wanted.values).fetchone())


def folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())
