"""What a column holds, going by its name and by its cells."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from affront.tables.cells import Column, as_values, spell

PREFIX = "pred_"  # of the columns that scoring adds
TELLING_CHARACTERS = 300  # enough of a cell to tell prose from codes


def vocabulary(words: str) -> frozenset[str]:
    return frozenset(words.split())


POSTS = vocabulary(
    "text post comment tweet message msg body content review sentence selftext"
    " kommentar commentaire texte comentario comentário commento texto testo tekst текст"
)
QUALIFIERS = vocabulary("full display plain raw user customer chat")
# Such a column holds the posts in one file, and a count or a moderator's notes in the next.
MAYBE_POSTS = vocabulary(
    "texts posts comments tweets messages reviews sentences feedback reply replies response"
    " responses answer question caption utterance prompt"
)
NEVER_POSTS = vocabulary(
    "id ids name username user author sender from email date time timestamp url link bio location"
    " autor auteur datum fecha label class category type kind lang language score"
    " rating status decision"
)
OTHER_NAMES = vocabulary("title subject topic description note notes channel thread source index")

UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u9fff]{4}|[\U0001f300-\U0001faff]")
WORD = re.compile(r"[^\W\d_]")
CODE = re.compile(r"\d|://")


def name_key(name: str) -> str:
    """A name or label, less the differences that people do not mean."""
    return re.sub(r"[\s_]+", " ", unicodedata.normalize("NFKC", name)).strip().casefold()


@lru_cache(1024)
def name_words(name: str) -> list[str]:
    """Of `snippet.textDisplay`: text, display."""
    name = name[-TELLING_CHARACTERS:].strip().removesuffix(":")
    last = name if " " in name else name.rpartition(".")[2]
    return name_key(re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=\w)-(?=\w)", " ", last)).split()


def names_posts(name: str) -> bool:
    words = set(name_words(name))
    return bool(words & POSTS) and words <= POSTS | QUALIFIERS


def may_name_posts(name: str) -> bool:
    return names_posts(name) or " ".join(name_words(name)) in MAYBE_POSTS


def names_other(name: str, known: frozenset[str] = NEVER_POSTS) -> bool:
    words = name_words(name)
    return name_key(name).startswith(f"{name_key(PREFIX)} ") or (
        0 < len(words) <= 3 and words[-1] in known
    )


def is_usual_name(name: str) -> bool:
    """Stricter than `names_other`, which would take the post "what a time"."""
    words = name_words(name)
    return may_name_posts(name) or (
        bool(words) and set(words) <= POSTS | QUALIFIERS | NEVER_POSTS | OTHER_NAMES
    )


def word_count(cell: str) -> int:
    """0 for what is mostly numbers and codes, such as a date."""
    start = cell[:TELLING_CHARACTERS]
    tokens = start.split()
    words = sum(bool(WORD.search(token)) and not CODE.search(token) for token in tokens)
    return 3 if UNSPACED.search(start) else words * (2 * words >= len(tokens))


def is_code(cell: str) -> bool:
    """A number, date, id or address."""
    return bool(CODE.search(cell[:TELLING_CHARACTERS])) and not word_count(cell)


def texts_in(cells: Sequence[Any]) -> list[str]:
    texts = (spell(cell) for cell in cells if isinstance(cell, str | bytes))
    return [text for text in texts if text and text.strip()]


def is_prose(texts: Sequence[str]) -> bool:
    """As opposed to single words, people's names, or a few labels that are repeated."""
    counts = [word_count(text) for text in texts]
    phrases = sum(
        count > 3 or (count > 1 and not text.istitle())
        for count, text in zip(counts, texts, strict=True)
    )
    return 5 * phrases >= len(texts) and not is_labels(texts)


def is_labels(texts: Sequence[str]) -> bool:
    distinct = set(texts)
    return 3 * len(distinct) <= len(texts) and all(word_count(text) < 3 for text in distinct)


def post_columns(names: Sequence[str], sample: Sequence[Column]) -> list[int]:
    """The columns that could hold the posts: those named so, or failing that, all with prose."""
    cells = {at: as_values(sample[at]) for at, name in enumerate(names) if not names_other(name)}
    texts = {at: texts_in(column) for at, column in cells.items()}
    worded = [at for at in texts if not all(map(is_code, texts[at]))]
    if named := [at for at in worded if names_posts(names[at])]:
        return [at for at in named if not is_labels(texts[at])] or named
    blank = [at for at in cells if names_posts(names[at]) and not texts[at] and not any(cells[at])]
    return blank + [at for at in worded if may_name_posts(names[at]) or is_prose(texts[at])]
