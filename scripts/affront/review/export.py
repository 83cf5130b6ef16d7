"""Writing every post with its own columns, its scores, and who decided what and when."""

import json
from collections.abc import Iterator
from pathlib import Path

from affront.review.judging import stored_columns, stored_names
from affront.review.project import Project
from affront.review.store import one
from affront.review.times import spelt
from affront.tables.columns import PREFIX, name_key
from affront.tables.table import BATCH_ROWS, Batch
from affront.tables.writing import Writer, distinct

DECIDED = ["decision", "decided_by", "decided_at"]

POSTS = """
SELECT source, cells, predicted, actions.decision, moderator, actions.time
FROM posts JOIN details ON post = posts.id
LEFT JOIN actions ON actions.id = action AND actions.decision != 'skip' ORDER BY posts.id
"""


def export(project: Project, out: Path) -> int:
    """Where the files had different columns, it has them all. Returns the number of posts."""
    writer, model = Writer(out), project.model()
    added = [*(PREFIX + name for name in stored_names(model)), *DECIDED]
    ours = set(map(name_key, added))
    with project.store.reading() as db:
        writer.check_size(count := one(db, "SELECT count(*) FROM posts"))
        by_source = {
            source: distinct(
                [f"imported_{name}" if name_key(name) in ours else name for name in json.loads(own)]
            )
            for source, own in db.execute("SELECT id, names FROM sources ORDER BY id")
        }
        names = list(dict.fromkeys(name for some in by_source.values() for name in some))

        def batches() -> Iterator[Batch]:
            cursor = db.execute(POSTS)
            while rows := cursor.fetchmany(BATCH_ROWS):
                sources, cells, predicted, decisions, moderators, times = zip(*rows, strict=True)
                records = [
                    dict(zip(by_source[source], json.loads(own), strict=True))
                    for source, own in zip(sources, cells, strict=True)
                ]
                yield [
                    *([record.get(name) for record in records] for name in names),
                    *stored_columns(model, predicted).values(),
                    *(decisions, moderators, list(map(spelt, times))),
                ]

        writer.write([*names, *added], batches())
    return count
