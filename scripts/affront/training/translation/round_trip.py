"""Translating texts there and back with any translator, through a cache, counting failures."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from affront.errors import AffrontError
from affront.training.translation.cache import Cache

log = logging.getLogger(__name__)

FAILURES_IN_A_ROW = 10  # so many mean that the service is down, whatever the share allowed


class Untranslated(Exception):
    """Why one text has no translation. The message is safe to log."""


class Translator(Protocol):
    batch_size: int

    def __call__(self, texts: Sequence[str]) -> Sequence[str | Untranslated]: ...


def round_trip(
    texts: Sequence[str], legs: Sequence[tuple[Translator, Path]], max_failed_share: float
) -> dict[str, str]:
    """The paraphrase of each text that survives every leg, each a translator and its cache."""
    current = {text: text for text in texts}
    total = len(current)
    for translator, cache_path in legs:
        cache = Cache(cache_path)
        waiting = sorted(set(current.values()) - cache.known.keys(), key=lambda t: (len(t), t))
        failed, in_a_row = total - len(current), 0
        for start in range(0, len(waiting), translator.batch_size):
            batch = waiting[start : start + translator.batch_size]
            for text, reply in zip(batch, translator(batch), strict=True):
                if isinstance(reply, str):
                    cache.add(text, reply)
                    in_a_row = 0
                    continue
                failed, in_a_row = failed + 1, in_a_row + 1
                if failed > max_failed_share * total or in_a_row >= FAILURES_IN_A_ROW:
                    raise AffrontError(
                        f"translation stopped: {failed} of {total} texts failed, the last because "
                        f"{reply}. What was translated is cached, so a rerun carries on from here."
                    )
            if start // translator.batch_size % 100 == 0:
                log.info(f"{start + len(batch)} of {len(waiting)} texts on this leg")
        current = {text: cache.known[now] for text, now in current.items() if now in cache.known}
    log.info(f"{len(current)} texts translated; {total - len(current)} failed and are left out")
    return current
