"""Faults that users can mend. The interfaces show them as one message, with no traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class AffrontError(Exception):
    """Bad input, a bad setting or a missing resource."""


def unknown(kind: str, name: object, valid: Iterable[str]) -> AffrontError:
    """An error that names a wrong word and the nearest valid one."""
    nearest = get_close_matches(str(name), list(valid), n=1, cutoff=0)
    hint = f"; did you mean '{nearest[0]}'?" if nearest else ""
    return AffrontError(f"unknown {kind} '{name}'{hint}")
