"""Synthetic posts, filled in from model-written templates, for what OLID has too little of.

Those of synthetic.toml are model-labelled. Those of group_sentences.toml are left to a teacher.
"""

import re
import tomllib
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

import pandas as pd

DATA_FILES = ("synthetic.toml", "group_sentences.toml")
LABELLED, ABOUT_GROUPS = DATA_FILES
NAMING_SLOTS = ("trait", "group", "person", "who", "other_group", "one")
NO_CONTENT = ("user", "a", "an")


@cache
def read_templates(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(name).read_text(encoding="utf-8"))


def fill(templates: list[str], slots: dict[str, list[str]], rng: Random) -> str:
    text = rng.choice(templates)
    while "{" in text:
        text = re.sub(r"{(\w+)}", lambda slot: rng.choice(slots[slot[1]]), text)
    return rng.choice(("", "", "@USER ")) + text + rng.choice(("", ".", ".", "!"))


def labelled_heads() -> set[str]:
    return {head for kind in read_templates(LABELLED)["kind"] for head in kind["labels"]}


def draw_labelled(count: int, rng: Random) -> tuple[list[str], list[dict[str, str]]]:
    """Posts, and each one's labels by head."""
    file = read_templates(LABELLED)
    kinds = rng.choices(file["kind"], [kind["weight"] for kind in file["kind"]], k=count)
    texts = [fill(kind["templates"], file["slots"], rng) for kind in kinds]
    return texts, [kind["labels"] for kind in kinds]


def all_slots() -> dict[str, list[str]]:
    return read_templates(LABELLED)["slots"] | read_templates(ABOUT_GROUPS)["slots"]


def draw_about_groups(count: int, audit: pd.Series) -> pd.Series:
    """A sentence that chances to fill one of the audit's templates is dropped."""
    templates, slots, rng = read_templates(ABOUT_GROUPS)["templates"], all_slots(), Random(0)
    texts = pd.Series([fill(templates, slots, rng) for _ in range(count)])
    return texts[~outlines(texts).isin(outlines(audit))]


def outlines(texts: pd.Series) -> pd.Series:
    """Equal for sentences that differ only in whom they are about."""
    slots = all_slots()
    names = " ".join(re.sub(r"{\w+}", "", name) for slot in NAMING_SLOTS for name in slots[slot])
    left_out = {*re.findall(r"\w+", names), *NO_CONTENT} - {"like", "you"}
    words = texts.str.lower().str.findall(r"\w+")
    return words.map(lambda post: " ".join(word for word in post if word not in left_out))
