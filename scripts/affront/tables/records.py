"""JSON as a table: one row for each post, however deep it lies."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice, repeat
from typing import Any

from affront.errors import AffrontError
from affront.tables import nesting
from affront.tables.columns import names_posts
from affront.tables.dialect import Opener
from affront.tables.json_values import json_values
from affront.tables.nesting import NESTED, Keys, Record, Survey, dotted, is_inside, is_trimming
from affront.tables.table import MOST_COLUMNS, SAMPLE_ROWS, Batch, Hints, Table, in_batches


class Rows:
    """Makes a row of each post. A nested field that is needed becomes one more column."""

    def __init__(self, found: Survey, hints: Hints) -> None:
        named = nesting.named_posts(found, hints)
        self.posts = named or nesting.find_posts(found)
        self.roots = list(named) or [()]  # below these, whatever has a text field is a post too
        self.texts = list(dict.fromkeys(keys for fields in self.posts.values() for keys in fields))
        others = [keys for place in self.posts for keys in nesting.candidates(found[place])]
        self.names = {keys: dotted(keys) for keys in self.texts + others}
        if len(self.posts) > 1:  # replies have their text under the same key, but maybe less deep
            self.names |= dict.fromkeys(self.texts, dotted(self.texts[0]))
        self.aliases: dict[str, str] = {}
        self.inherited: dict[str, tuple[Keys, Keys]] = {}  # fields of what encloses the posts
        for wanted in hints.columns:
            paths = nesting.matching(found, wanted)
            if own := [keys for at, keys in paths if at in self.posts]:
                keys = min(own, key=len)
                self.aliases[wanted] = self.names.setdefault(keys, dotted(keys))
            elif paths and all(is_inside(at, paths[0][:1]) for at in self.posts):
                self.inherited[wanted] = paths[0]
        self.is_guess = not hints.columns
        self.reshaped = False  # whether any row is other than a top-level object as it stood

    def of(self, values: Iterable[Any]) -> Iterator[Record]:
        is_plain = list(self.posts) == [()] and all(len(keys) == 1 for keys in self.names)
        text = self.texts[0][0] if is_plain and len(self.texts) == 1 else None
        for value in values:
            # The usual record, which is a row as it stands.
            post = value.get(text) if type(value) is dict else None
            if type(post) is str and "…" not in post and not has_inside(value, text):
                yield value
            else:
                yield from self.within(value)

    def within(self, value: Any) -> Iterator[Record]:
        found, latest = [], {}
        for place, record, fields in nesting.walk(value):
            latest[place] = fields
            if self.is_post(place, fields):
                for keys in fields.keys() & self.texts:
                    fields[keys] = uncut(fields[keys], fields)
                added = {name: fields[keys] for keys, name in self.names.items() if keys in fields}
                for name, (above, keys) in self.inherited.items():
                    added[name] = latest.get(above, {}).get(keys)
                found.append((record, added))
        self.reshaped |= len(found) != 1 or found[0][0] is not value
        replies = {id(record) for record, _ in found}
        for record, added in found:
            row = without(record, replies) if len(found) > 1 else record
            self.reshaped |= any(name in row and row[name] is not added[name] for name in added)
            yield row | added

    def check_late(self, names: Iterable[str]) -> None:
        """A key that the first records lacked may hold posts too."""
        if self.is_guess and (late := list(filter(names_posts, names))):
            raise nesting.which_field([*map(dotted, self.texts), *late])

    def is_post(self, place: Keys, fields: dict[Keys, Any]) -> bool:
        return place in self.posts or (
            any(keys in fields for keys in self.texts)
            and any(
                place[: len(root)] == root and not is_trimming(place[len(root) :])
                for root in self.roots
            )
        )


def uncut(post: Any, fields: dict[Keys, Any]) -> Any:
    """Some exports shorten a post to "its start… link", and keep the whole in another field."""
    if not isinstance(post, str) or "…" not in post[-30:]:
        return post
    last_words = post.rpartition("…")[0].rstrip()[-20:]
    copies = [text for keys, text in fields.items() if names_posts(keys[-1]) and type(text) is str]
    whole = [text for text in copies if last_words in text and f"{last_words}…" not in text]
    return max(whole, key=len) if whole and len(last_words) == 20 else post


def has_inside(value: Record | list[Any], key: str | None) -> bool:
    """Whether an object within the value, and outside its trimmings, has that key."""
    for name, inner in value.items() if isinstance(value, dict) else zip(repeat(""), value):
        if (
            type(inner) in NESTED
            and not is_trimming((name,))
            and (key in inner or has_inside(inner, key))
        ):
            return True
    return False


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
        first = (by_column := nesting.as_rows(first[0])) or [ungarbled(first[0])]
        values = first.__iter__
    if not (found := nesting.survey(first)):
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
    rows.check_late(name for name in names if all(name not in row for row in sampled))
    longest = max(len(str(row)) for row in sampled)

    def batches() -> Iterator[Batch]:
        for batch in in_batches(rows.of(values()), longest, len(names)):
            yield [[row.get(name) for row in batch] for name in names]

    table = Table(list(names), batches, count, aliases=rows.aliases)
    if rows.reshaped or by_column:
        table.left_out.append("its nesting")
    if places := [f"'{dotted(at)}'" for at in rows.posts if at and not is_inside(at, rows.posts)]:
        table.remarks.append(f"found posts under {', '.join(places[:5])}")
    return table


def ungarbled(document: Any) -> Any:
    """Some exports write each byte of UTF-8 as a character. Control characters give that away."""
    spelt = json.dumps(document, ensure_ascii=False)
    if re.search("[\x80-\x9f]", spelt):
        with suppress(UnicodeError):
            return json.loads(spelt.encode("latin-1").decode())
    return document
