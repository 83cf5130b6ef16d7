"""Where in nested JSON the posts are.

A record is an item of a list. Its place is the path of keys to that list, and its fields are the
paths within it. So in `items.snippet.textDisplay`, the place may be `items`.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from affront.errors import AffrontError
from affront.tables.columns import (
    is_code,
    may_name_posts,
    name_key,
    name_words,
    names_posts,
    post_columns,
    vocabulary,
)
from affront.tables.table import SAMPLE_ROWS, Hints

Keys = tuple[str, ...]
Record = dict[str, Any]
Survey = dict[Keys, dict[Keys, list[Any]]]  # by place and field, the first values

NESTED = frozenset({dict, list})
# Lists so named repeat parts of a post or quote others. They are read only if the user asks.
TRIMMINGS = vocabulary(
    "entities hashtags symbols urls mentions annotations spans tokens blocks attachments embeds"
    " reactions includes flair richtext awardings options history versions"
)


def is_trimming(place: Keys) -> bool:
    return any(not TRIMMINGS.isdisjoint(name_words(key)) for key in place)


def is_pieces(key: str, value: Any) -> bool:
    """Whether a list is one post, cut where its formatting changes."""
    return (
        isinstance(value, list)
        and key in ("text", "content", "body")
        and all(
            isinstance(piece, str)
            or (isinstance(piece, dict) and "type" in piece and len(piece) < 5)
            for piece in value
        )
    )


def joined(pieces: list[Any]) -> str:
    glue = " " if all(isinstance(piece, str) for piece in pieces) else ""
    return glue.join(
        piece if isinstance(piece, str) else str(piece.get("text", "")) for piece in pieces
    )


def as_list(value: Any) -> list[Any] | None:
    """The items of a list, or of an object that stands for one."""
    if not isinstance(value, dict) or not value:
        return value if isinstance(value, list) else None
    inner = value.values()
    if all(map(is_code, value)) or (
        len(value) > 1
        and all(isinstance(item, dict) and any(map(names_posts, item)) for item in inner)
        and not any(map(is_field_name, value))
    ):
        return [
            {"key": key, **item} if isinstance(item, dict)
            else item if isinstance(item, list)
            else {"key": key, "value": item}
            for key, item in value.items()
        ]  # fmt: skip
    return None


def is_field_name(key: str) -> bool:
    return may_name_posts(key) or key in ("data", "snippet", "parent", "quoted", "original")


def as_rows(document: Any) -> list[Record] | None:
    """The rows of an object that holds a table column by column, as pandas writes it."""
    if not isinstance(document, dict) or not document:
        return None
    columns = [
        list(column.values()) if isinstance(column, dict) and as_list(column) else column
        for column in document.values()
    ]
    if not all(isinstance(column, list) and len(column) == len(columns[0]) for column in columns):
        return None
    if not any(column and NESTED.isdisjoint(map(type, column)) for column in columns) or any(
        isinstance(cell, dict) for column in columns for cell in column
    ):
        return None
    return [dict(zip(document, row, strict=True)) for row in zip(*columns, strict=True)]


def walk(value: Any, place: Keys = ()) -> Iterator[tuple[Keys, Record, dict[Keys, Any]]]:
    """Each record at any depth, in the file's order, with its place and its fields' values."""
    items = as_list(value)
    if items is None:
        record = value if isinstance(value, dict) else {place[-1] if place else "text": value}
        fields: dict[Keys, Any] = {}
        lists = list(flatten(record, (), fields))
        yield place, record, fields
        for keys, inner in lists:
            for item in inner:
                yield from walk(item, place + keys)
    elif items and NESTED.isdisjoint(map(type, items)):
        yield from walk({f"column{number}": cell for number, cell in enumerate(items, 1)}, place)
    else:
        for item in items:
            yield from walk(item, place)


def flatten(
    record: Record, above: Keys, fields: dict[Keys, Any]
) -> Iterator[tuple[Keys, list[Any]]]:
    """Fill in `fields`, and yield the lists."""
    for key, value in record.items():
        keys = (*above, key)
        if type(value) not in NESTED:
            fields[keys] = value
        elif is_pieces(key, value):
            fields[keys] = joined(value)
        elif (items := as_list(value)) is not None:
            yield keys, items
        else:
            yield from flatten(value, keys, fields)


def survey(values: Iterable[Any]) -> Survey:
    found: Survey = defaultdict(lambda: defaultdict(list))
    for value in values:
        for place, _, fields in walk(value):
            for keys, cell in fields.items():
                if len(cells := found[place][keys]) < SAMPLE_ROWS:
                    cells.append(cell)
    return found


def dotted(keys: Keys) -> str:
    return ".".join(keys)


def matching(found: Survey, wanted: str) -> list[tuple[Keys, Keys]]:
    """The places and fields that a dotted path names: whole, from a record, or by its end."""
    paths = {
        (place, keys): name_key(dotted(place + keys)) for place in found for keys in found[place]
    }
    key = name_key(wanted)
    if whole := [path for path, name in paths.items() if name == key and path[0]]:
        return whole
    ending = [path for path, name in paths.items() if f".{name}".endswith(f".{key}")]
    return [path for path in ending if not is_trimming(path[0])] or ending


def shallowest(fields: list[Keys]) -> list[Keys]:
    return [keys for keys in fields if len(keys) == min(map(len, fields))]


def candidates(fields: dict[Keys, list[Any]]) -> list[Keys]:
    paths = list(fields)
    found = [paths[at] for at in post_columns(list(map(dotted, paths)), list(fields.values()))]
    return shallowest(found) if all(names_posts(keys[-1]) for keys in found) else found


def find_posts(found: Survey, hints: Hints) -> dict[Keys, list[Keys]]:
    """The places whose records are posts, each with the fields that could be their text."""
    places = {place: candidates(found[place]) for place in found if not is_trimming(place)}
    places = {place: fields for place, fields in places.items() if fields}
    for wanted in hints.columns:
        named = defaultdict(list)
        for place, keys in matching(found, wanted):
            named[place].append(keys)
        # The user names the labels too, and beside those, the posts may be in other places as well.
        if (len(hints.columns) == 1 and named) or any(
            post_columns([keys[-1]], [found[place][keys]])
            for place in named
            for keys in named[place]
        ):
            return {place: shallowest(fields) for place, fields in named.items()}

    def size(place: Keys) -> int:
        return len(found[place][places[place][0]])

    with suppress(ValueError):  # none is named for posts
        most = max(size(place) for place in places if names_posts(places[place][0][-1]))
        places = {
            place: fields
            for place, fields in places.items()
            if size(place) > most or any(may_name_posts(keys[-1]) for keys in fields)
        }
    if len(places) > 1 and len({keys[-1] for fields in places.values() for keys in fields}) > 1:
        paths = [f"'{dotted(place + keys)}'" for place in places for keys in places[place]]
        raise AffrontError(f"say where the posts are, with --text: {', '.join(paths[:20])}")
    return places or {max(found, key=lambda place: max(map(len, found[place].values()))): []}
