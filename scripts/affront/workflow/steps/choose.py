"""Choose a system and its thresholds for a user's labels, and make its model folder and report."""

from pathlib import Path

from affront.evaluation.predictions import write_predictions
from affront.files import atomic
from affront.report.drawing import save_figures
from affront.report.styles import TRAINING
from affront.report.tables import write_tables
from affront.report.training import TrainingReport
from affront.report.training_comparisons import Requests
from affront.training.cross_validation import read_tables
from affront.training.labelled_posts import LabelledPosts
from affront.training.options import Target
from affront.training.recommendation import Candidate, recommend
from affront.workflow.steps.command import run, show_warnings


def main(
    dataset: str,
    target: Target | None,
    requests: Requests,
    posts: list[Path],
    facts: Path,
    models: list[Path],
    predictions: list[Path],
    out_model: Path,
    out_summary: Path,
    out_page: Path,
    out_tables: Path,
    out_figures: Path,
    out_predictions: Path,
) -> None:
    data = LabelledPosts.read(posts, facts)
    tables = [read_tables(folder, data.facts.heads) for folder in predictions]
    candidates = [Candidate(*outputs, data, target) for outputs in zip(models, tables, strict=True)]
    report = TrainingReport(data, recommend(candidates, target), target, requests)
    report.write_model(out_model)
    report.write(out_summary, out_page)
    write_tables(report.scores, out_tables, TRAINING, dataset)
    save_figures(report.figures, out_figures)
    with atomic(out_predictions) as draft:
        for candidate, by_head in zip(candidates, tables, strict=True):
            for head, table in by_head.items():
                name = f"{head}.{candidate.system}.tsv.gz"
                write_predictions(table.assign(seed=candidate.manifest.seed), draft / name)


if __name__ == "__main__":
    show_warnings()
    run(main)
