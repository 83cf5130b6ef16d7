"""Cache the tokens of each post in a part."""

from pathlib import Path

import pandas as pd

from affront.corpora.parts import read_parts, write_part
from affront.text.tokenizer import tokens_view
from affront.workflow.steps.command import run


def write_tokens(posts: pd.DataFrame, out: Path) -> None:
    write_part(pd.DataFrame({"tokens": [tokens_view(text) for text in posts["text"]]}), out)


def main(posts: Path, out: Path) -> None:
    write_tokens(read_parts([posts]), out)


if __name__ == "__main__":
    run(main)
