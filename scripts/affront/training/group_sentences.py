"""Model-written sentences about groups, for a teacher to label (exercises.toml)."""

import re
from random import Random

import pandas as pd

from affront.training.synthetic import read_book, write_post

DATA_FILES = ("group_sentences.toml",)
NAMING_SLOTS = ("trait", "group", "person", "who", "other_group", "one")
NO_CONTENT = ("user", "a", "an")


def read_exercises() -> tuple[list[str], dict[str, list[str]]]:
    book = read_book(DATA_FILES[0])
    return book["templates"], read_book()["slots"] | book["slots"]


def outlines(texts: pd.Series) -> pd.Series:
    """Equal for sentences that differ only in whom they are about."""
    _, slots = read_exercises()
    names = " ".join(re.sub(r"{\w+}", "", name) for slot in NAMING_SLOTS for name in slots[slot])
    left_out = {*re.findall(r"\w+", names), *NO_CONTENT} - {"like", "you"}
    words = texts.str.lower().str.findall(r"\w+")
    return words.map(lambda post: " ".join(word for word in post if word not in left_out))


def draw_exercises(count: int, audit: pd.Series) -> pd.Series:
    """A sentence that chances to fill one of the audit's templates is dropped."""
    templates, slots = read_exercises()
    rng = Random(0)
    texts = pd.Series([write_post(templates, slots, rng) for _ in range(count)])
    return texts[~outlines(texts).isin(outlines(audit))]
