"""Make noisy copies of evaluation splits. All systems meet these same texts."""

from pathlib import Path
from random import Random

import pandas as pd

from affront.corpora.parts import read_parts, write_part
from affront.text.noise import DISGUISES, add_noise
from affront.workflow.steps.command import run

COPIES = {
    "noise": {"trial": [*(f"jam{percent}" for percent in range(10, 101, 10)), *DISGUISES]},
    "disguises": {"dev": ["jam100", *DISGUISES], "test": ["jam100"]},
}


def main(part: str, posts: Path, out: Path) -> None:
    clean = read_parts([posts])
    copies = []
    for split, kinds in COPIES[part].items():
        originals = clean[clean["split"] == split]
        for kind in kinds:
            texts = [
                add_noise(text, kind, Random(f"{split} {kind} {post}"))
                for post, text in zip(originals["id"], originals["text"], strict=True)
            ]
            copies.append(originals.assign(split=f"{split}-{kind}", text=texts))
    write_part(pd.concat(copies), out)


if __name__ == "__main__":
    run(main)
