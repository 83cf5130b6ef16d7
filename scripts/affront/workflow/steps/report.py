"""Put a data set's tables and figures on one page."""

from pathlib import Path

from affront.evaluation.bootstrap import RESAMPLES
from affront.report.page import write_page
from affront.report.tables import read_tables
from affront.workflow.steps.command import run


def main(dataset: str, tables: Path, figures: Path, out: Path) -> None:
    write_page(
        "reproduction.html", read_tables(tables), figures, out, dataset=dataset, resamples=RESAMPLES
    )


if __name__ == "__main__":
    run(main)
