"""Translating texts there and back with any translator, through a cache, counting failures."""

import logging
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from affront.errors import AffrontError
from affront.training.translation.cache import Cache

log = logging.getLogger(__name__)

FAILURES_IN_A_ROW = 10  # so many mean that the service is down, whatever the share allowed


class Untranslated(Exception):
    """Why one text has no translation. The message is safe to log."""


class TooLong(Untranslated):
    """No fault of the translator's, and no rerun mends it: so it never stops a job."""


class Translator(Protocol):
    identity: str  # a digest of all that its translations depend on
    batch_size: int

    def __call__(self, texts: Sequence[str]) -> Sequence[str | Untranslated]: ...


def round_trip(
    texts: Sequence[str], legs: Sequence[Translator], caches: Path, max_failed_share: float
) -> dict[str, str]:
    """The paraphrase of each text that survives every leg."""
    current = {text: text for text in texts}
    total, failed = len(current), 0
    for translator in legs:
        cache = Cache(caches / translator.identity)
        waiting = sorted(set(current.values()) - cache.known.keys(), key=lambda t: (len(t), t))
        copies, in_a_row = Counter(current.values()), 0
        for start in range(0, len(waiting), translator.batch_size):
            batch = waiting[start : start + translator.batch_size]
            for text, reply in zip(batch, translator(batch), strict=True):
                if isinstance(reply, str):
                    cache.add(text, reply)
                    in_a_row = 0
                elif not isinstance(reply, TooLong):
                    failed, in_a_row = failed + copies[text], in_a_row + 1
                if failed > max_failed_share * total or in_a_row >= FAILURES_IN_A_ROW:
                    raise AffrontError(
                        f"translation stopped: {failed} of {total} texts failed, the last because "
                        f"{reply}. What was translated is cached, so a rerun carries on from here."
                    )
            if start // translator.batch_size % 100 == 0:
                log.info(f"{start + len(batch)} of {len(waiting)} texts on this leg")
        current = {text: cache.known[now] for text, now in current.items() if now in cache.known}
    too_long = total - len(current) - failed
    log.info(f"{len(current)} texts translated; left out: {failed} failed, {too_long} too long")
    return current
