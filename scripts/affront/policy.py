"""A community's rules, and the file that holds them."""

import os
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np
import pyarrow as pa
from msgspec import Struct
from msgspec.structs import asdict, force_setattr

from affront.errors import AffrontError, unknown
from affront.files import atomic
from affront.text.normaliser import normalise

if TYPE_CHECKING:
    from affront.text.terms import Terms

OFF = "off"
LAST_PLACE = 9
TOML_HINT = (
    'It is TOML, in which words and "off" need straight quotation marks, '
    "and spaces and line breaks must be plain ones"
)
LISTS, TABLES = ("allow", "block"), ("thresholds", "queue")


class Policy(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    allow: tuple[str, ...] = ()  # words and phrases that are fine here
    block: tuple[str, ...] = ()  # and those that never are
    thresholds: dict[str, float | Literal["off"]] = {}  # by category, or for "toxicity"
    queue: dict[str, int] = {}  # each reason's place, from 1

    def __post_init__(self) -> None:
        for key in LISTS:
            force_setattr(self, key, checked_words(key, getattr(self, key)))
        for key, check in zip(TABLES, (checked_threshold, checked_place), strict=True):
            if not isinstance(table := getattr(self, key), dict):
                raise AffrontError(f"{key} is a table: put [{key}] above lines of name = value")
            if misplaced := [name for name in LISTS if isinstance(table.get(name), list)]:
                raise AffrontError(f"{misplaced[0]} has to stand above [{key}], at the top")
            force_setattr(self, key, {name: check(name, value) for name, value in table.items()})
        self.terms()  # which checks them

    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> Self:
        import tomllib

        try:
            content = Path(path).expanduser().read_bytes()
            is_wide = content.startswith((b"\xff\xfe", b"\xfe\xff"))  # as PowerShell writes it
            typed = tomllib.loads(content.decode("utf-16" if is_wide else "utf-8-sig"))
            rules = {key.lower(): value for key, value in typed.items()}
            if len(rules) < len(typed):
                raise AffrontError("it has the same key twice, in different cases")
            for key in rules.keys() - {*LISTS, *TABLES}:
                if isinstance(rules[key], int | float) or rules[key] == OFF:
                    raise AffrontError(f"{key} has to stand below [thresholds] or [queue]")
                raise unknown("key", key, LISTS + TABLES)
            return cls(**rules)
        except OSError as error:
            problem = error.strerror
        except UnicodeError:
            problem = "save it as UTF-8"
        except tomllib.TOMLDecodeError as error:
            problem = f"{error}. {TOML_HINT}"
        except AffrontError as error:
            problem = str(error)
        raise AffrontError(f"cannot use the policy {path}: {problem}")

    def write(self, path: str | os.PathLike[str]) -> None:
        """The comments of a policy that is already there stay."""
        import tomlkit

        path = Path(path).expanduser()
        try:
            document = tomlkit.parse(path.read_text("utf-8-sig"))
        except FileNotFoundError, ValueError:
            document = tomlkit.document()
        update(document, asdict(self) | {key: list(getattr(self, key)) for key in LISTS})
        with atomic(path) as draft:
            draft.write_text(tomlkit.dumps(document), "utf-8")

    def terms(self) -> Terms | None:
        return compiled(self.allow, self.block) if self.allow or self.block else None

    def mentions(self, posts: pa.Array) -> np.ndarray:
        """Which posts have any of its words, and so need scoring again when those change."""
        if not (terms := self.terms()):
            return np.zeros(len(posts), bool)
        posts = posts.fill_null("")
        found = terms.find(posts, normalise(posts))
        return found.blocked | np.isin(np.arange(len(posts)), found.masked_rows)


@lru_cache(4)
def compiled(allow: tuple[str, ...], block: tuple[str, ...]) -> Terms:
    from affront.text.terms import Terms

    return Terms(allow, block)


def checked_words(key: str, words: object) -> tuple[str, ...]:
    if not isinstance(words, list | tuple) or not all(isinstance(word, str) for word in words):
        raise AffrontError(f'{key} is a list of words or phrases: {key} = ["one", "two more"]')
    return tuple(words)


def checked_threshold(name: str, value: Any) -> float | str:
    if value is False or str(value).lower() == OFF:
        return OFF
    if value is True or not isinstance(value, int | float) or not 0 <= value <= 1:
        raise AffrontError(
            f'the threshold of {name} is an unquoted number from 0 to 1, or "off", not {value!r}'
        )
    return float(value)


def checked_place(name: str, value: Any) -> int:
    if type(value) is not int or not 1 <= value <= LAST_PLACE:
        raise AffrontError(
            f"the place of {name} is an unquoted number from 1 to {LAST_PLACE}, not {value!r}"
        )
    return value


def update(table: Any, values: dict[str, Any]) -> None:
    """Touch only what differs, since a TOML value carries its comments."""
    for key in [key for key in table if key not in values]:
        del table[key]
    for key, value in values.items():
        if isinstance(table.get(key), dict) and isinstance(value, dict):
            update(table[key], value)
        elif table.get(key) != value:
            table[key] = value
