"""JSON as a table: one row for each post, however deep it lies."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

from affront.errors import AffrontError
from affront.tables.dialect import Opener
from affront.tables.json_values import json_values
from affront.tables.nesting import (
    NESTED,
    Keys,
    Record,
    as_rows,
    dotted,
    find_posts,
    is_trimming,
    matching,
    survey,
    walk,
)
from affront.tables.table import BATCH_CHARACTERS, BATCH_ROWS, SAMPLE_ROWS, Batch, Hints, Table

MOST_COLUMNS = 16_384


@dataclass
class Rows:
    """Makes a row of each post. A nested field that is needed becomes one more column."""

    posts: dict[Keys, list[Keys]]
    wanted: list[Keys]
    reshaped: bool = False  # whether any row is other than a top-level object as it stood

    def __post_init__(self) -> None:
        self.texts = list(dict.fromkeys(keys for fields in self.posts.values() for keys in fields))
        # Replies may have their text under the same key, but less deep.
        self.same_text = len({keys[-1] for keys in self.texts}) == 1 and len(self.posts) > 1

    def of(self, values: Iterable[Any]) -> Iterator[Record]:
        usual = self.texts[0][0] if self.posts.get(()) else None
        for value in values:
            if (
                type(value) is dict
                and usual in value
                and NESTED.isdisjoint(map(type, value.values()))
            ):
                yield value
            else:
                yield from self.within(value)

    def within(self, value: Any) -> Iterator[Record]:
        found = [entry for entry in walk(value) if self.is_post(entry[0], entry[2])]
        self.reshaped |= len(found) != 1 or found[0][1] is not value
        replies = {id(record) for _, record, _ in found}
        for _, record, fields in found:
            row = without(record, replies) if len(found) > 1 else dict(record)
            for keys in (*self.texts, *self.wanted):
                if keys in fields:
                    name = dotted(self.texts[0] if self.same_text and keys in self.texts else keys)
                    self.reshaped |= isinstance(row.get(name), list)
                    if row.get(name) is None or isinstance(row[name], list):
                        row[name] = fields[keys]
            yield row

    def is_post(self, place: Keys, fields: dict[Keys, Any]) -> bool:
        """Below a post, whatever has the same text field is a reply to it."""
        return place in self.posts or (
            any(keys in fields for keys in self.texts)
            and any(
                place[: len(above)] == above and not is_trimming(place[len(above) :])
                for above in self.posts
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
    posts = find_posts(found, hints)
    paths = {
        wanted: min(fields, key=len)
        for wanted in hints.columns
        if (fields := [keys for place, keys in matching(found, wanted) if place in posts])
    }
    rows = Rows(posts, list(paths.values()), reshaped=bool(by_column))

    names: Record = {}
    count = 0
    for row in rows.of(values()):
        names |= row
        count += 1
        if len(names) > MOST_COLUMNS:
            raise AffrontError(f"its records have over {MOST_COLUMNS:,} different keys")
    longest = max(len(str(row)) for row in islice(rows.of(first), SAMPLE_ROWS))
    size = max(10, min(BATCH_ROWS, BATCH_CHARACTERS // (longest + 50 * len(names))))

    def batches() -> Iterator[Batch]:
        stream = rows.of(values())
        while batch := list(islice(stream, size)):
            yield [[row.get(name) for row in batch] for name in names]

    table = Table(list(names), batches, count)
    for wanted, keys in paths.items():
        table.aliases[wanted] = dotted(
            rows.texts[0] if rows.same_text and keys in rows.texts else keys
        )
    if rows.reshaped:
        table.left_out.append("its nesting")
    if places := [f"'{dotted(place)}'" for place in posts if place]:
        table.remarks.append(f"found posts under {', '.join(places[:5])}")
    return table


def ungarbled(document: Any) -> Any:
    """Some exports write each byte of UTF-8 as a character. Control characters give that away."""
    spelt = json.dumps(document, ensure_ascii=False)
    if re.search("[\x80-\x9f]", spelt):
        with suppress(UnicodeError):
            return json.loads(spelt.encode("latin-1").decode())
    return document
