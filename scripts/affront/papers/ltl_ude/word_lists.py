"""The three word lists of LTL-UDE, each in its publisher's format."""

from collections.abc import Iterator
from pathlib import Path


def read_terms(path: Path) -> Iterator[str]:
    rows = [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()]
    if rows[0][-2:] == ["lemma", "level"]:  # HurtLex; its inclusive level is mostly harmless words
        yield from (row[-2] for row in rows[1:] if row[-1] == "conservative")
    elif len(rows[0]) == 2:  # UdS: word_pos, and whether it is abusive
        yield from (word.rpartition("_")[0] for word, abusive in rows if abusive == "TRUE")
    else:
        yield from (row[0] for row in rows)
