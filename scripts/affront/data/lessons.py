"""Model-written, model-labelled posts that teach what OLID has too little of (lessons.toml)."""

import re
import tomllib
from pathlib import Path
from random import Random

DATA_FILES = ("lessons.toml",)


def draw_lessons(count: int, rng: Random) -> tuple[list[str], list[list[str | None]]]:
    """Posts, and their labels at levels A, B and C."""
    book = tomllib.loads(Path(__file__).with_name(DATA_FILES[0]).read_text(encoding="utf-8"))
    texts, labels = [], []
    for lesson in rng.choices(
        book["lesson"], [lesson["weight"] for lesson in book["lesson"]], k=count
    ):
        text = rng.choice(lesson["templates"])
        while "{" in text:
            text = re.sub(r"{(\w+)}", lambda slot: rng.choice(book["slots"][slot[1]]), text)
        texts.append(rng.choice(("", "", "@USER ")) + text + rng.choice(("", ".", ".", "!")))
        labels.append([*lesson["labels"], None, None][:3])
    return texts, labels
