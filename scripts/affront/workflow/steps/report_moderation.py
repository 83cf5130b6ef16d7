"""Measure the default model and its teachers on every corpus, and put the tables on one page."""

import shutil
from pathlib import Path

import pandas as pd

from affront.files import atomic, write_text
from affront.report.cells import with_intervals
from affront.report.moderation import Scores, tables
from affront.report.page import render
from affront.report.styles import MODERATION
from affront.report.tables import write_tables
from affront.workflow.steps.command import run


def main(
    is_sample: bool,
    trained_on: dict[str, list[str]],
    systems: list[str],
    predictions: list[Path],
    posts: Path,
    out: Path,
) -> None:
    files = dict(zip(systems, predictions, strict=True))
    made = tables(Scores(pd.read_parquet(posts), files), trained_on)
    shown = {name: with_intervals(table) for name, table in made.items() if len(table)}
    with atomic(out) as draft:
        (draft / "predictions").mkdir(parents=True)
        for system, file in files.items():
            shutil.copy(file, draft / f"predictions/{system}.tsv.gz")
        write_tables(made, draft / "tables", MODERATION, "moderation")
        page = render("moderation.html", shown, {}, is_sample=is_sample, systems=systems)
        write_text(draft / "report.html", page)


if __name__ == "__main__":
    run(main)
