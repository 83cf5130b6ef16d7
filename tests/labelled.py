"""Model-written posts whose labels follow from their words."""

from random import Random

import pandas as pd

OPENINGS = ["about the meeting", "on the new bridge", "re your photo", "for the record", "well"]
ENDINGS = ["today", "again", "this spring", "as usual", "in this thread", "I think"]
WORDS = {
    "ok": ["thanks for sharing", "that looks lovely", "a fair point", "glad to hear it"],
    "abuse": ["you stupid idiot", "shut up moron", "what a dumb loser", "you pathetic fool"],
    "spam": ["buy cheap pills", "click for free coins", "best casino bonus", "cheap watches here"],
}


def posts(count=150, seed=0, noise=0.0):
    """`kind` has three classes, `verdict` two, and `abuse` and `spam` are 0 or 1."""
    rng, rows = Random(seed), []
    for number in range(count):
        kind = ("ok", "ok", "abuse", "spam")[number % 4]
        words = WORDS[rng.choice(list(WORDS)) if rng.random() < noise else kind]
        text = f"{rng.choice(OPENINGS)}, {rng.choice(words)} {rng.choice(ENDINGS)} {seed}/{number}"
        rows.append(
            {"comment": text, "kind": kind, "verdict": "ok" if kind == "ok" else "remove"}
            | {"abuse": int(kind == "abuse"), "spam": int(kind == "spam"), "week": number % 11}
        )
    return pd.DataFrame(rows)
