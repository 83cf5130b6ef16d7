"""What a protocol's adapter declares of each of its routes. The app and the API docs read it."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from msgspec import Struct

from affront.serve.refusals import Refusal
from affront.serve.service import Service


@dataclass(frozen=True)
class Errors:
    """How a protocol refuses."""

    body: type[Struct]
    spell: Callable[[Refusal], Struct]
    wrong_key: int = 401


@dataclass(frozen=True)
class Operation:
    """A POST with JSON both ways. The docstring of `answer` describes it to users."""

    path: str
    request: type[Struct]
    response: type[Struct]
    answer: Callable[[Service, Any], Awaitable[Any]]
    errors: Errors
    example: dict[str, Any]
