"""Erasing posts for good: from the tables, the file's free pages, the log and the learning."""

from affront.files import remove_abandoned
from affront.review.decisions import check_unchanged, count_changes
from affront.review.filters import Filter
from affront.review.project import Project
from affront.review.store import StoreError, one, transaction


def erase(project: Project, wanted: Filter, seen: str | None = None) -> int:
    """`seen` is the stamp of what the filter showed."""
    with project.store.connected() as db:
        with transaction(db):
            if seen is not None:
                check_unchanged(db, wanted, seen)
            chosen = f"SELECT id, fingerprint, draw FROM posts WHERE {wanted.where}"
            db.execute(f"CREATE TEMP TABLE gone AS {chosen}", wanted.values)
            # A server's posts have no draw, and the same words may come again as a new post.
            db.execute("REPLACE INTO erased SELECT fingerprint FROM gone WHERE draw IS NOT NULL")
            for table in "texts", "details", "features", "changes", "shortlist":
                db.execute(f"DELETE FROM {table} WHERE post IN (SELECT id FROM gone)")
            count = db.execute("DELETE FROM posts WHERE id IN (SELECT id FROM gone)").rowcount
            count_changes(db, count)
        try:
            db.execute("VACUUM")
            if one(db, "PRAGMA wal_checkpoint(TRUNCATE)"):
                raise db.OperationalError("another program is reading the store")
        except db.OperationalError as error:
            raise StoreError(
                f"the store could not be rewritten ({error}). The posts have left it, but traces "
                "may remain until you run `affront review` with --erase-author or --erase-before"
            ) from error
    remove_abandoned(project.store.path)  # uploads and exports that a kill left behind
    project.update()
    return count
