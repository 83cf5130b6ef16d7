"""Draw a report's figures from its tables."""

from pathlib import Path

from affront.report.drawing import save_figures
from affront.report.figures import draw_all
from affront.report.tables import read_tables
from affront.workflow.steps.command import run


def main(tables: Path, out: Path) -> None:
    save_figures(draw_all(read_tables(tables)), out)


if __name__ == "__main__":
    run(main)
