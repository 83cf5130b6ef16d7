"""Where in nested JSON the posts are.

A record is an item of a list. Its place is the path of keys to that list, and its fields are the
paths within it. So in `items.snippet.textDisplay`, the place may be `items`.
"""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

from affront.errors import AffrontError
from affront.tables.columns import (
    CODE,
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

NUMBERED = re.compile(r"\D+\d\d?")
NESTED = frozenset({dict, list})
# Lists so named repeat parts of a post or quote others. They are read only if the user asks.
TRIMMINGS = vocabulary(
    "entities hashtags symbols urls mentions annotations spans tokens blocks attachments embeds"
    " fragments files poll buttons reactions includes flair richtext awardings options history"
)


@lru_cache(1024)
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
    if is_keyed_by_id(value) or (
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


def is_keyed_by_id(value: Record) -> bool:
    """Plain values under `q1` and `q2` are a record's fields."""
    return all(map(CODE.search, value)) and (
        NESTED.issuperset(map(type, value.values())) or not all(map(NUMBERED.fullmatch, value))
    )


def is_field_name(key: str) -> bool:
    return may_name_posts(key) or key in ("data", "snippet", "parent", "quoted", "original")


def as_rows(document: Any) -> list[Record] | None:
    """The rows of an object that holds a table by its columns, in the ways that pandas does."""
    if not isinstance(document, dict) or not document:
        return None
    with suppress(KeyError, TypeError, ValueError):
        if all(isinstance(row, list) for row in document["data"]):
            names = list(map(str, document["columns"]))
            return [dict(zip(names, row, strict=True)) for row in document["data"]]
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
        row = {f"column{number}": cell for number, cell in enumerate(items, 1)}
        yield place, row, {(name,): cell for name, cell in row.items()}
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


def named_posts(found: Survey, hints: Hints) -> dict[Keys, list[Keys]]:
    """As `find_posts`, from the user's paths. Those of labels count only if no other is given."""
    named = [paths for wanted in hints.columns if (paths := matching(found, wanted))]
    prose = [
        paths for paths in named if any(candidates({keys: found[at][keys]}) for at, keys in paths)
    ]
    places = defaultdict(list)
    for place, keys in next(iter(prose + named), []):
        places[place].append(keys)
    with suppress(AffrontError):  # a thread's id, say, with the posts inside the thread
        if places and not prose and all(is_inside(at, places) for at in find_posts(found)):
            return {}
    return {place: shallowest(fields) for place, fields in places.items()}


def is_inside(place: Keys, others: Container[Keys]) -> bool:
    return any(place[:depth] in others for depth in range(len(place)))


def find_posts(found: Survey) -> dict[Keys, list[Keys]]:
    """The places whose records are posts, each with the fields that could be their text."""
    places = {
        place: fields
        for place in found
        if not is_trimming(place) and (fields := candidates(found[place]))
    }
    sizes = {place: len(found[place][fields[0]]) for place, fields in places.items()}
    # Other prose is passed over, unless there is more of it than of what is named for posts.
    most = max((sizes[at] for at in places if names_posts(places[at][0][-1])), default=0)
    places = {
        place: fields
        for place, fields in places.items()
        if sizes[place] > most or any(may_name_posts(keys[-1]) for keys in fields)
    }
    fields = [keys for fields in places.values() for keys in fields]
    if len(places) > 1 and len({keys[-1] for keys in fields}) > 1:
        raise which_field(map(dotted, fields))
    largest = max(found, key=lambda place: max(map(len, found[place].values())))
    return places or {largest: [keys for keys in found[largest] if len(keys) > 1]}


def which_field(names: Iterable[str]) -> AffrontError:
    listed = ", ".join(f"'{name}'" for name in list(dict.fromkeys(names))[:20])
    return AffrontError(f"say which field has the posts, with --text: {listed}")
