"""Read a published data set into a training part and an evaluation part."""

from collections.abc import Callable
from pathlib import Path

import pandas as pd

from affront.corpora.olid import read_olid
from affront.corpora.parts import write_part
from affront.corpora.wassa import read_wassa
from affront.workflow.steps.command import run

READERS: dict[str, Callable[..., pd.DataFrame]] = {"posts": read_olid, "emotions": read_wassa}


def main(role: str, sources: list[Path], out_train: Path, out_eval: Path) -> None:
    posts = READERS[role](*sources)
    write_part(posts[posts["split"] == "train"], out_train)
    write_part(posts[posts["split"] != "train"], out_eval)


if __name__ == "__main__":
    run(main)
