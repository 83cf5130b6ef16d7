"""Put a data set's tables and figures on one page."""

from pathlib import Path

from affront.evaluation.bootstrap import RESAMPLES
from affront.files import write_text
from affront.report.page import render
from affront.report.tables import read_tables
from affront.workflow.steps.command import run


def main(is_sample: bool, tables: Path, figures: Path, out: Path) -> None:
    images = {path.stem: path.read_bytes() for path in sorted(figures.glob("*.png"))}
    facts = {"is_sample": is_sample, "resamples": RESAMPLES}
    write_text(out, render("reproduction.html", read_tables(tables), images, **facts))


if __name__ == "__main__":
    run(main)
