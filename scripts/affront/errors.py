"""Faults that users can mend. The interfaces show them as one message, with no traceback."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class AffrontError(Exception):
    """Bad input, a bad setting or a missing resource."""


def unknown(kind: str, name: object, valid: Iterable[str]) -> AffrontError:
    """An error that names a wrong word and the nearest valid one."""
    nearest = get_close_matches(str(name), list(valid), n=1, cutoff=0)
    hint = f"; did you mean '{nearest[0]}'?" if nearest else ""
    return AffrontError(f"unknown {kind} '{name}'{hint}")


@contextmanager
def complete_install(needed_for: str) -> Iterator[None]:
    """Where an import fails for lack of a library, say which install has it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise AffrontError(
            f"{needed_for} needs {error.name}, which the small install lacks. For the complete "
            "one, run `pip install .` in a checkout of affront"
        ) from error
