"""Importing users' files: which column is what, what the labels mean, and what came of it."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from affront.errors import AffrontError
from affront.review import times
from affront.review.decisions import Decision
from affront.review.export import DECIDED
from affront.review.intake import Arrival, Intake, Part, canonical
from affront.review.project import Project
from affront.review.store import remember, setting, transaction
from affront.scoring import earlier_predictions
from affront.tables.cells import as_values, spell
from affront.tables.columns import PREFIX, name_key, name_words
from affront.tables.reading import open_table
from affront.tables.table import Batch, Hints, Table, as_text

# The names that a column is known by, best first, where the user has not said.
USUAL_NAMES = {
    "id": ["(post|comment|message|tweet) ?id", "id str", "id"],
    "author": [
        "(author|user) (screen name|user ?name|name|display name)",
        "author|user ?name|user|screen name|sender( name)?",
        "(author|user) id",
    ],
    "time": [
        "(created|posted|published)( at| on| utc)?|timestamp( ms)?|date ?time",
        "date",
        "time",
    ],
}
USER_KEYS = "screen_name", "username", "login", "name", "id"  # where an author is a JSON object
ROLES = ("text", *USUAL_NAMES, "label")
MEANINGS: dict[str, Decision | None] = {
    **dict.fromkeys(("remove", "removed", "delete", "reject", "1", "true", "yes", "off"), "remove"),
    **dict.fromkeys(("keep", "kept", "approve", "ok", "0", "false", "no", "not"), "keep"),
    **dict.fromkeys(("", "skip")),
}

Progress = Callable[..., None]


@dataclass
class Options:
    columns: Mapping[str, str] = field(default_factory=dict)  # by role; "" says that there is none
    positive: Sequence[str] = ()
    day_first: bool | None = None
    hints: Hints = field(default_factory=Hints)


def add_files(
    project: Project, files: Sequence[Path], options: Options, progress: Progress = lambda **_: None
) -> list[str]:
    """All of them or none. Returns a line about each."""
    with project.store.connected() as db:
        intake, readings = Intake(db, project.model()), []
        habits = setting(db, "habits", {"columns": {}, "meanings": {}, "day_first": None})
        named = {**habits["columns"], **options.columns}.values()
        hints = replace(options.hints, columns=list(filter(None, named)))
        for file in files:
            with open_table(file, hints) as table:
                progress(total=table.rows or None, completed=0)
                readings.append(reading := Reading(file.name, table, options, habits))
                intake.stage(reading.part, reading.batches(progress))
        if options.positive:
            from affront.training.labels import check_named

            check_named(options.positive, [label for one in readings for label in one.labels])
        with transaction(db):
            intake.commit()
            remember(db, "habits", habits)
    return [reading.summary() for reading in readings]


class Reading:
    """`habits` has what earlier imports were told, so that next week's needs no options."""

    def __init__(self, name: str, table: Table, options: Options, habits: dict[str, Any]) -> None:
        self.table, self.options, self.habits = table, options, habits
        self.keys = list(map(name_key, table.names))
        self.labels: dict[str, Decision | None] = {}
        self.day_first: bool | None = None
        self.untimed = 0
        ours = earlier_predictions(table.names)
        is_queue, is_export = (
            bool(ours) and name_key(mark) in self.keys for mark in (f"{PREFIX}repeats", DECIDED[1])
        )
        found = {role: self.position(role) for role in ROLES}
        if is_queue or is_export:
            decided = [at for at, key in enumerate(self.keys) if at > max(ours) and "deci" in key]
            ours |= set(decided)
            if decided and "label" not in options.columns:
                found["label"] = decided[0]
        self.roles = {role: at for role, at in found.items() if at is not None}
        if options.positive and "label" not in self.roles:
            raise AffrontError("--positive needs --label, to say which column has that value")
        self.kept = [at for at in range(len(self.keys)) if at not in ours]
        self.part = Part(name, [table.names[at] for at in self.kept], for_repeats=is_queue)

    def position(self, role: str) -> int | None:
        table, known = self.table, self.habits["columns"]
        if (wanted := self.options.columns.get(role)) is not None:
            at = table.position(wanted, f"--{role}") if wanted else None
            known[role] = "" if at is None else table.names[at]
            return at
        if known.get(role) == "":
            return None
        if role in known and name_key(known[role]) in self.keys:
            return self.keys.index(name_key(known[role]))
        if role == "text":
            return table.text_position(None)
        names = [" ".join(name_words(name.replace(".", " "))) for name in table.names]
        usual = USUAL_NAMES.get(role, [])
        found = (at for one in usual for at, name in enumerate(names) if re.fullmatch(one, name))
        return next(found, None)

    def batches(self, progress: Progress) -> Iterator[list[Arrival]]:
        for batch in self.table.batches():
            ids, authors, moments, labels = (
                [canonical(cell or "") or None for cell in self.cells(batch, role)]
                for role in ROLES[1:]
            )
            ids = [one and one.removesuffix(".0") for one in ids]  # as pandas writes whole numbers
            texts = [text or "" for text in self.cells(batch, "text")]
            rows = zip(*(as_values(batch[at]) for at in self.kept), strict=True)
            cells = (str(spell(list(row))) for row in rows)
            moments_and_decisions = map(self.seconds, moments), map(self.decision, labels)
            yield list(
                map(Arrival, texts, cells, ids, authors, *moments_and_decisions, strict=True)
            )
            progress(advance=len(texts))

    def cells(self, batch: Batch, role: str) -> list[str | None]:
        if role not in self.roles:
            return [None] * len(batch[0])
        column = batch[self.roles[role]]
        return as_text(
            map(user_name, as_values(column)) if role == "author" else column
        ).to_pylist()

    def seconds(self, cell: str | None) -> float | None:
        if self.day_first is None and times.needs_order(cell):
            column = (cell for batch in self.table.batches() for cell in self.cells(batch, "time"))
            given, usual = self.options.day_first, self.habits["day_first"]
            self.habits["day_first"] = times.is_day_first(column, usual if given is None else given)
            self.day_first = bool(self.habits["day_first"])
        found = times.seconds(cell, bool(self.day_first))
        self.untimed += bool(cell) and found is None
        return found

    def decision(self, label: str | None) -> Decision | None:
        if label is not None and label not in self.labels:
            self.labels[label] = self.meaning(label)
        return None if label is None else self.labels[label]

    def meaning(self, label: str) -> Decision | None:
        from affront.training.labels import label_key, matching

        key, known = label_key(label), self.habits["meanings"]
        if self.options.positive and key not in ("", "skip"):
            known[key] = "remove" if matching([label], self.options.positive) else "keep"
        if key not in known and key not in MEANINGS:
            column = self.table.names[self.roles["label"]]
            raise AffrontError(
                f"'{label[:40]}' in '{column}' is neither remove nor keep. Mend it, or name with "
                "--positive each label that means remove"
            )
        return known.get(key) or MEANINGS[key]

    def summary(self) -> str:
        part, names = self.part, self.table.names
        roles = ", ".join(f"{role} from '{names[at]}'" for role, at in self.roles.items())
        line = f"{part.name}: {part.new:,} new post(s), {part.flagged:,} of them flagged"
        for count, what in (
            (part.rows - part.new, "seen before"),
            (part.decided, "decision(s) brought in"),
            (part.overruled, "label(s) left out, since a moderator decided otherwise"),
            (self.untimed, "time(s) could not be read"),
        ):
            line += f"; {count:,} {what}" if count else ""
        return (
            f"{line}. In the input, affront {' and '.join([f'took {roles}', *self.table.remarks])}."
        )


def user_name(cell: Any) -> Any:
    return next(filter(None, map(cell.get, USER_KEYS)), None) if isinstance(cell, dict) else cell
