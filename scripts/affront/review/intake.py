"""Taking posts in. They wait in temporary tables while they are scored, and then join the store
in one transaction: a failure changes nothing, and moderators go on working meanwhile."""

import json
import re
import time
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from affront.provenance import job_threads
from affront.review.decisions import Decision, Scope, record
from affront.review.filters import folded
from affront.review.judging import Verdict, digest, judge, policy_of
from affront.review.store import Connection, Store, one, transaction
from affront.scorer import Scorer
from affront.scoring import in_parallel
from affront.tables.table import as_text
from affront.tables.writing import FORMULA
from affront.text.identification import UNKNOWN, likely_languages

SERVER = "affront serve"
ESCAPED = re.compile(f"^'(?={FORMULA.removeprefix('^')})")  # as affront writes a CSV file

STAGING = f"""
CREATE TEMP TABLE arrivals (
  part, outside_id, digest, fingerprint, author, time, language, draw, folded, text, cells,
  {", ".join(Verdict._fields)}, UNIQUE (part, outside_id, digest)
);
CREATE TEMP TABLE labels (part, outside_id, digest, fingerprint, decision);
"""
# The stored post that the arrival `a` is: by id and text, or where either has no id, by content.
STORED = """coalesce(
  (SELECT id FROM posts p WHERE p.outside_id = a.outside_id AND p.digest = a.digest),
  (SELECT id FROM posts p WHERE p.fingerprint = a.fingerprint
    AND (p.outside_id IS NULL OR a.outside_id IS NULL))
)"""
SEEN = f"({STORED} IS NOT NULL OR a.fingerprint IN erased)"


class Arrival(NamedTuple):
    text: str
    cells: str  # as JSON
    outside_id: str | None = None
    author: str | None = None
    time: float | None = None
    decision: Decision | None = None


class Identity(NamedTuple):
    outside_id: str | None
    digest: int
    fingerprint: int


Identified = list[tuple[Identity, Arrival]]


@dataclass
class Part:
    """The posts of one source, and what came of them."""

    name: str
    names: Sequence[str]
    scope: Scope = "file"
    for_repeats: bool = False  # each row's decision is also that of its repeats
    rows: int = 0
    new: int = 0
    flagged: int = 0
    decided: int = 0
    overruled: int = 0  # labels that differ from a moderator's decision


class Intake:
    def __init__(self, db: Connection, model: Scorer) -> None:
        self.db, self.model = db, model
        self.parts: list[Part] = []
        db.executescript(STAGING)

    def stage(self, part: Part, batches: Iterable[list[Arrival]]) -> None:
        def judged(batch: Identified) -> tuple[Identified, list[Verdict]]:
            return batch, judge(self.model, as_text([post.text for _, post in batch]))

        self.parts.append(part)
        workers = min(job_threads(), self.model.concurrency)
        for batch, verdicts in in_parallel(judged, self.unseen(part, batches), workers):
            draws, rows = Random(batch[0][0].fingerprint), []
            for (identity, post), verdict in zip(batch, verdicts, strict=True):
                language = (
                    None if verdict.score is None else [*likely_languages(post.text), UNKNOWN][0]
                )
                # A server sends only flagged posts, which are no sample of a community's.
                when, draw = (
                    (post.time, draws.random()) if part.scope == "file" else (time.time(), None)
                )
                facts = post.author, when, language, draw, folded(post.text), post.text, post.cells
                rows.append((*identity, *facts, *verdict))
            self.insert("arrivals", rows)

    def unseen(self, part: Part, batches: Iterable[list[Arrival]]) -> Iterator[Identified]:
        copies: Counter[int] = Counter()
        is_seen = f"SELECT {SEEN} FROM (SELECT ? outside_id, ? digest, ? fingerprint) a"
        for batch in batches:
            part.rows += len(batch)
            posts = [(identified(post, copies), post) for post in batch]
            labels = [(*who, post.decision) for who, post in posts if post.decision]
            self.insert("labels", labels)
            if new := [(who, post) for who, post in posts if not one(self.db, is_seen, *who)]:
                yield new

    def insert(self, table: str, rows: Sequence[tuple[object, ...]]) -> None:
        if rows:
            values = f"{len(self.parts)}{', ?' * len(rows[0])}"
            self.db.execute("BEGIN")
            with self.db:
                self.db.executemany(f"INSERT OR IGNORE INTO {table} VALUES ({values})", rows)

    def commit(self) -> None:
        """Within a transaction."""
        for number, part in enumerate(self.parts, 1):
            self.add_posts(number, part)
            for decision in "remove", "keep":
                self.add_decisions(number, part, decision)

    def add_posts(self, number: int, part: Part) -> None:
        db = self.db
        # An earlier file, or another process, may have brought the same posts meanwhile.
        db.execute(f"DELETE FROM arrivals AS a WHERE +part = {number} AND {SEEN}")
        own = f"FROM arrivals WHERE +part = {number}"  # the + keeps them in the file's order
        part.new, part.flagged = db.execute(f"SELECT count(*), count(reasons) {own}").fetchone()
        if not part.new:
            return
        described = part.name, json.dumps(part.names), policy_of(self.model)
        same = "SELECT id FROM sources WHERE (name, names, policy) = (?, ?, ?)"
        source = (part.scope == "server" and one(db, same, *described)) or db.execute(
            "INSERT INTO sources VALUES (NULL, ?, ?, ?, ?)", (*described, time.time())
        ).lastrowid
        last = one(db, "SELECT seq FROM sqlite_sequence WHERE name = 'posts'") or 0
        shared = "outside_id, digest, fingerprint, wording, author, time, language, draw"
        shared += ", score, priority, reasons"
        for statement in (
            f"posts (id, source, {shared}) SELECT {last} + rowid, {source}, {shared} {own}",
            f"texts SELECT {last} + rowid, folded {own}",
            f"details SELECT {last} + rowid, text, cells, predicted {own}",
            f"features SELECT {last} + rowid, vector {own} AND vector IS NOT NULL",
        ):
            db.execute(f"INSERT INTO {statement}")

    def add_decisions(self, number: int, part: Part, decision: Decision) -> None:
        """A label replaces an earlier label, but never what a moderator decided on the page."""
        named = f"SELECT {STORED} FROM labels a WHERE part = {number} AND decision = '{decision}'"
        if part.for_repeats:
            named += f""" UNION SELECT id FROM posts WHERE decision IS NULL
                AND wording IN (SELECT wording FROM posts WHERE id IN ({named}))"""
        differs = f"id IN ({named}) AND decision IS NOT '{decision}'"
        by_moderator = """EXISTS (SELECT 1 FROM actions WHERE id = posts.action
            AND scope NOT IN ('file', 'server') AND decision != 'skip')"""
        part.overruled += one(
            self.db, f"SELECT count(*) FROM posts WHERE {differs} AND {by_moderator}"
        )
        chosen = f"SELECT id, action FROM posts WHERE {differs} AND NOT {by_moderator}"
        part.decided += record(self.db, chosen, {}, decision, part.scope, part.name).size


def identified(post: Arrival, copies: Counter[int]) -> Identity:
    """The same after a trip through a spreadsheet. A file's identical rows are each a post."""
    text = digest(" ".join(canonical(post.text).split()))
    content = digest(text, post.author, post.time and round(post.time))
    copies[content] += 1
    return Identity(post.outside_id, text, digest(content, copies[content]))


def canonical(cell: str) -> str:
    return unicodedata.normalize("NFC", ESCAPED.sub("", cell)).strip()


def receive(
    store: Store, model: Scorer, texts: Sequence[str], decision: Decision | None = None
) -> None:
    """Posts from `affront serve`, which have nothing but their text."""
    distinct = {identified(Arrival(text, ""), Counter()): text for text in texts}.values()
    posts = [Arrival(text, json.dumps([text]), decision=decision) for text in distinct]
    with store.connected() as db:
        intake = Intake(db, model)
        intake.stage(Part(SERVER, ["text"], "server"), [posts])
        with transaction(db):
            intake.commit()
