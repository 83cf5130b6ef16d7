"""Make every table of a report: scores, intervals, tests and provenance."""

from pathlib import Path

import numpy as np
import pandas as pd

from affront.corpora.parts import read_parts
from affront.evaluation.results import Results
from affront.papers import robustness as robustness_tables
from affront.papers.claims import CLAIMS, paired_tests
from affront.papers.deviations import deviations
from affront.report import provenance_tables, score_tables
from affront.report.tables import write_tables, write_tsv
from affront.workflow.steps.command import Settings, run


def main(
    settings: Settings,
    records: list[Path],
    train: Path,
    posts: list[Path],
    out_summary: Path,
    out_tables: Path,
) -> None:
    results, training = Results(records, posts), read_parts([train])
    is_olid = settings["dataset"] == "olid"
    runs = provenance_tables.runs(results, settings["recipes"], training)
    scores = score_tables.summary(results, with_papers=is_olid)
    if len(runs):
        scores = scores.merge(runs[["task", "system", "commit", "state"]], how="left")
    tables = {
        "scores": scores.drop(
            columns=["paper_f1", "paper_accuracy", "verdict", "commit"], errors="ignore"
        ),
        "claims": paired_tests(results, CLAIMS),
        "comparisons": score_tables.comparisons(results, settings["comparisons"]),
        "per_class": score_tables.per_class(results),
        "confusions": confusions(results),
        "learning_curve": score_tables.learning_curves(results),
        "trial_to_test": score_tables.trial_to_test(results),
        "jamming": robustness_tables.jamming(results),
        "disguises": robustness_tables.disguises(results),
        "audit": robustness_tables.audit(results),
        "audit_by_test": robustness_tables.audit_by(results, "functionality"),
        "audit_by_group": robustness_tables.audit_by(results, "group"),
        "runs": runs,
        "ingredients": provenance_tables.ingredients(results, settings["checksums"]),
    }
    if is_olid:
        tables["papers"] = score_tables.against_papers(scores)
        tables["winners"] = score_tables.against_winners(scores)
        tables["deviations"] = deviations(results, training["text"], read_parts(posts))
    write_tsv(scores, out_summary)
    write_tables(tables, out_tables)


def confusions(results: Results) -> pd.DataFrame:
    rows = []
    for task, system, split in score_tables.clean_runs(results):
        classes, run_name = results.classes[task], {"task": task, "system": system, "split": split}
        rows += [
            run_name | {"gold": classes[gold], "predicted": classes[predicted], "posts": posts}
            for (gold, predicted), posts in np.ndenumerate(
                results.confusions(task, system, split).mean(axis=0)
            )
        ]
    return pd.DataFrame(rows)


if __name__ == "__main__":
    run(main)
