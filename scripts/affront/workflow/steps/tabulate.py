"""Make every table of a report: scores, intervals, tests and provenance."""

from pathlib import Path

from affront.corpora.parts import read_parts
from affront.evaluation.results import Results
from affront.papers import claims, literature_tables, robustness
from affront.papers.deviations import deviations
from affront.report import provenance_tables, score_tables
from affront.report.contents import Contents
from affront.report.tables import write_tables, write_tsv
from affront.workflow.steps.command import run


def main(
    contents: Contents,
    records: list[Path],
    predictions: list[Path],
    train: Path,
    posts: list[Path],
    out_summary: Path,
    out_tables: Path,
) -> None:
    results = Results(contents.entries, records, predictions, posts)
    training = read_parts([train])
    scores = summary = score_tables.summary(results)
    tables = {
        "claims": claims.verdicts(results),
        "comparisons": score_tables.comparisons(results, contents.comparisons),
        "per_class": score_tables.per_class(results),
        "confusions": score_tables.confusions(results),
        "learning_curve": score_tables.learning_curves(results),
        "trial_to_test": claims.trial_to_test(results),
        "jamming": robustness.jamming(results),
        "disguises": robustness.disguises(results),
        "audit": robustness.audit(results),
        "audit_by_test": robustness.audit_by(results, "functionality"),
        "audit_by_group": robustness.audit_by(results, "group"),
        "runs": provenance_tables.runs(results, contents.recipes, training),
        "ingredients": provenance_tables.ingredients(results, contents.checksums),
    }
    if not contents.is_sample:
        summary = literature_tables.with_papers(scores)
        tables["papers"] = literature_tables.against_papers(summary)
        tables["winners"] = literature_tables.against_winners(scores)
        tables["deviations"] = deviations(results, training["text"], read_parts(posts))
    if len(runs := tables["runs"]):
        scores = scores.merge(runs[["task", "system", "state"]], how="left")
        summary = summary.merge(runs[["task", "system", "commit", "state"]], how="left")
    write_tsv(summary, out_summary)
    write_tables(tables | {"scores": scores}, out_tables)


if __name__ == "__main__":
    run(main)
