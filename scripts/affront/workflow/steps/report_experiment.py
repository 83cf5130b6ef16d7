"""Put an experiment's systems and corpora side by side, from each corpus's tables."""

from os.path import relpath
from pathlib import Path

from affront.errors import AffrontError
from affront.files import write_text
from affront.report.drawing import save_figures
from affront.report.experiment import Experiment
from affront.report.experiment_figures import draw_all
from affront.report.page import read_images, render
from affront.report.tables import read_tables, write_tables, write_tsv
from affront.workflow.steps.command import run


def main(
    name: str,
    systems: list[str],
    corpora: list[str],
    tested_on: list[str],
    tables: list[Path],
    out_summary: Path,
    out_tables: Path,
    out_figures: Path,
    out_page: Path,
) -> None:
    reports = dict(zip(corpora, map(read_tables, tables), strict=True))
    experiment = Experiment(systems, reports, tested_on)
    if experiment.scores.empty:
        raise AffrontError(f"no system of the experiment '{name}' has scores on dev or test")
    write_tsv(experiment.scores, out_summary)
    write_tables(experiment.tables(), out_tables, subject=name)
    shown = read_tables(out_tables)
    save_figures(draw_all(shown), out_figures)
    titles = {corpus: own["corpus"]["title"].item() for corpus, own in reports.items()}
    test_only = [corpus for corpus in tested_on if corpus not in corpora]
    folders = {  # OLID's published report lies one level above the others
        corpus: relpath(folder.parent, out_page.parent)
        for corpus, folder in zip(corpora, tables, strict=True)
    }
    facts = {"name": name, "titles": titles, "folders": folders, "test_only": test_only}
    write_text(out_page, render("experiment.html", shown, read_images(out_figures), **facts))


if __name__ == "__main__":
    run(main)
