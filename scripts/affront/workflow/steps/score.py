"""Score one file as `affront score` does, and record which input the scores came from."""

import logging
from pathlib import Path

from affront.allocation import prepare_for_scoring
from affront.errors import AffrontError
from affront.files import atomic, sha256
from affront.workflow.score_record import Record, ScorerSettings, Stamp, TableSettings
from affront.workflow.steps.command import run

log = logging.getLogger(__name__)


def score(
    file: Path, out: Path, settings: ScorerSettings, table: TableSettings, force: bool
) -> str:
    prepare_for_scoring()
    from affront.scorer import Scorer
    from affront.scoring import score_table
    from affront.tables.reading import Hints, open_table
    from affront.tables.writing import Writer

    scorer = Scorer.load(
        settings.model, threshold=settings.threshold, policy=settings.policy, trust=settings.trust
    )
    columns = [table.text] if table.text else []
    hints = Hints(columns, table.format, table.sheet, table.encoding, table.header)
    with open_table(file, hints) as opened:
        return score_table(
            scorer,
            opened,
            Writer(out, table.raw),
            text=table.text,
            explain=table.explain,
            top=table.top,
            replace=force,
        )


def replaceable_digests(scored: Path, force: bool) -> list[str]:
    """Of the file that is there, if any. It may hold a moderator's decisions by now."""
    if force or not scored.exists():
        return []
    record, digest = Record.read(scored), sha256(scored)
    if not (record and digest in record.output_digests):
        why = "was edited after it was scored" if record else "was not written by this target"
        raise AffrontError(f"{scored} {why}; move it away, or set score.force to replace it")
    return [digest]


def main(file: Path, out: Path, scorer: ScorerSettings, table: TableSettings, force: bool) -> None:
    earlier = replaceable_digests(out, force)
    stamp, digest = Stamp.of(file), sha256(file)
    with atomic(out) as draft:
        try:
            log.info(score(file, draft, scorer, table, force))
        except AffrontError as error:
            raise AffrontError(error if str(file) in str(error) else f"{file}: {error}") from error
        Record(stamp, digest, [sha256(draft), *earlier]).write(out)


if __name__ == "__main__":
    run(main)
