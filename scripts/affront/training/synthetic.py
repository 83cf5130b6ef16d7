"""Model-written, model-labelled posts that teach what OLID has too little of (lessons.toml)."""

import re
import tomllib
from pathlib import Path
from random import Random
from typing import Any

DATA_FILES = ("synthetic.toml",)


def read_book(name: str = DATA_FILES[0]) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(name).read_text(encoding="utf-8"))


def write_post(templates: list[str], slots: dict[str, list[str]], rng: Random) -> str:
    text = rng.choice(templates)
    while "{" in text:
        text = re.sub(r"{(\w+)}", lambda slot: rng.choice(slots[slot[1]]), text)
    return rng.choice(("", "", "@USER ")) + text + rng.choice(("", ".", ".", "!"))


def draw_lessons(count: int, rng: Random) -> tuple[list[str], list[list[str | None]]]:
    """Posts, and their labels at levels A, B and C."""
    book = read_book()
    lessons = rng.choices(book["lesson"], [lesson["weight"] for lesson in book["lesson"]], k=count)
    texts = [write_post(lesson["templates"], book["slots"], rng) for lesson in lessons]
    return texts, [[*lesson["labels"], None, None][:3] for lesson in lessons]
