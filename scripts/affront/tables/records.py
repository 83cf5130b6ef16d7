"""JSON as a table: one row for each post, however deep it lies."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from affront.errors import AffrontError
from affront.tables.columns import names_posts
from affront.tables.dialect import Opener
from affront.tables.json_values import json_values
from affront.tables.nesting import (
    NESTED,
    Keys,
    Record,
    Survey,
    as_rows,
    candidates,
    dotted,
    find_posts,
    is_trimming,
    matching,
    named_posts,
    survey,
    walk,
    which_field,
)
from affront.tables.table import (
    BATCH_CHARACTERS,
    BATCH_ROWS,
    MOST_COLUMNS,
    SAMPLE_ROWS,
    Batch,
    Hints,
    Table,
)


class Rows:
    """Makes a row of each post. A nested field that is needed becomes one more column."""

    def __init__(self, found: Survey, hints: Hints) -> None:
        named = named_posts(found, hints)
        self.posts = named or find_posts(found)
        self.roots = list(named) or [()]  # below these, whatever has a text field is a post too
        self.texts = list(dict.fromkeys(keys for fields in self.posts.values() for keys in fields))
        self.wanted = {
            wanted: min(fields, key=len)
            for wanted in hints.columns
            if (fields := [keys for at, keys in matching(found, wanted) if at in self.posts])
        }
        others = (keys for place in self.posts for keys in candidates(found[place]))
        self.names = {keys: dotted(keys) for keys in (*self.texts, *self.wanted.values(), *others)}
        if len(self.posts) > 1:  # replies have their text under the same key, but maybe less deep
            self.names |= dict.fromkeys(self.texts, dotted(self.texts[0]))
        self.reshaped = False  # whether any row is other than a top-level object as it stood

    def of(self, values: Iterable[Any]) -> Iterator[Record]:
        usual = self.texts[0][0] if self.posts.get(()) else None
        for value in values:
            is_flat = type(value) is dict and NESTED.isdisjoint(map(type, value.values()))
            if is_flat and usual in value:
                yield value
            else:
                yield from self.within(value)

    def within(self, value: Any) -> Iterator[Record]:
        found = [(record, fields) for at, record, fields in walk(value) if self.is_post(at, fields)]
        self.reshaped |= len(found) != 1 or found[0][0] is not value
        replies = {id(record) for record, _ in found}
        for record, fields in found:
            row = without(record, replies) if len(found) > 1 else dict(record)
            for keys, name in self.names.items():
                if keys in fields and (row.get(name) is None or isinstance(row[name], list)):
                    self.reshaped |= row.get(name) is not None
                    row[name] = fields[keys]
            yield row

    def is_post(self, place: Keys, fields: dict[Keys, Any]) -> bool:
        return place in self.posts or (
            any(keys in fields for keys in self.texts)
            and any(
                place[: len(root)] == root and not is_trimming(place[len(root) :])
                for root in self.roots
            )
        )


def without(value: Any, replies: set[int]) -> Any:
    """A record less its replies, which get rows of their own."""
    if isinstance(value, dict):
        return {
            key: without(inner, replies) for key, inner in value.items() if id(inner) not in replies
        }
    if isinstance(value, list):
        return [without(inner, replies) for inner in value if id(inner) not in replies]
    return value


def read_json(text: Opener, hints: Hints) -> Table:
    def streamed() -> Iterator[Any]:
        with text() as file:
            yield from json_values(file)

    values: Callable[[], Iterator[Any]] = streamed
    first, by_column = list(islice(values(), SAMPLE_ROWS)), None
    if len(first) == 1:
        first = (by_column := as_rows(first[0])) or [ungarbled(first[0])]
        values = first.__iter__
    if not (found := survey(first)):
        raise AffrontError("it is empty")
    rows = Rows(found, hints)

    names: Record = {}
    count = 0
    for row in rows.of(values()):
        names |= row
        count += 1
        if len(names) > MOST_COLUMNS:
            raise AffrontError(f"its records have over {MOST_COLUMNS:,} different keys")
    sampled = list(islice(rows.of(first), SAMPLE_ROWS))
    late = [name for name in names if names_posts(name) and all(name not in row for row in sampled)]
    if late and not hints.columns:
        raise which_field([*map(dotted, rows.texts), *late])
    longest = max(len(str(row)) for row in sampled)
    size = max(10, min(BATCH_ROWS, BATCH_CHARACTERS // (longest + 50 * len(names))))

    def batches() -> Iterator[Batch]:
        stream = rows.of(values())
        while batch := list(islice(stream, size)):
            yield [[row.get(name) for row in batch] for name in names]

    table = Table(list(names), batches, count)
    table.aliases = {wanted: rows.names[keys] for wanted, keys in rows.wanted.items()}
    if rows.reshaped or by_column:
        table.left_out.append("its nesting")
    if places := [f"'{dotted(place)}'" for place in rows.posts if place]:
        table.remarks.append(f"found posts under {', '.join(places[:5])}")
    return table


def ungarbled(document: Any) -> Any:
    """Some exports write each byte of UTF-8 as a character. Control characters give that away."""
    spelt = json.dumps(document, ensure_ascii=False)
    if re.search("[\x80-\x9f]", spelt):
        with suppress(UnicodeError):
            return json.loads(spelt.encode("latin-1").decode())
    return document
