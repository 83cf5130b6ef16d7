"""The keyword model, which a post can also hold up until a test lets it go, or break."""

import time
from pathlib import Path

from affront.models.manifest import Recipe
from keywords import Keywords
from keywords import save as save_keywords

CLASS = "gated:Gated"
HOLD, BREAK = "linger", "shatter"


class Gated(Keywords):
    concurrency = 2

    def logits(self, passages):
        texts = passages.texts().to_pylist()
        with Path("batches").open("a") as batches:  # in the server's own folder
            print(len(texts), file=batches)
        if broken := [text for text in texts if BREAK in text]:
            raise ValueError(broken)
        if any(HOLD in text for text in texts):
            with Path("held").open("a") as held:
                held.write("x")
            while not Path("go").exists():
                time.sleep(0.01)
        return super().logits(passages)


def save(folder):
    folder.mkdir()
    return save_keywords(folder, recipe=Recipe(CLASS))
