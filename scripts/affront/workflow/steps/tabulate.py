"""Make every table of a report: scores, intervals, tests and provenance."""

from pathlib import Path

import pandas as pd

from affront.corpora.olid import OLID
from affront.corpora.parts import read_parts
from affront.evaluation.results import Results
from affront.papers import claims, literature_tables, robustness
from affront.papers.deviations import deviations
from affront.report import comparisons, overviews, provenance_tables, score_tables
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
    scores = summary = score_tables.summary(results, contents.other_data)
    tables = of_any_corpus(results, contents, scores, training)
    if contents.corpus != OLID.name:
        tables["comparisons"] = comparisons.selected(tables["pairs"], scores)
    else:
        tables |= of_olid(results, contents)
        if not contents.is_sample:
            summary = literature_tables.with_papers(scores)
            tables["papers"] = literature_tables.against_papers(summary)
            tables["deviations"] = deviations(results, training["text"], read_parts(posts))
    if len(runs := tables["runs"]):
        scores = scores.merge(runs[["task", "system", "state"]], how="left")
        summary = summary.merge(runs[["task", "system", "commit", "state"]], how="left")
    write_tsv(summary, out_summary)
    write_tables(tables | {"scores": scores}, out_tables, subject=contents.corpus)


def of_any_corpus(
    results: Results, contents: Contents, scores: pd.DataFrame, training: pd.DataFrame
) -> dict[str, pd.DataFrame]:
    corpus, other_data = contents.corpus, contents.other_data
    shared_task = None if contents.is_sample else corpus
    cross_corpus = score_tables.cross_corpus(results, corpus)
    tested_on = [*dict.fromkeys(cross_corpus.get("tested_on", ()))]
    return overviews.of_corpus(scores, shared_task) | {
        "corpus": pd.DataFrame({"corpus": [corpus], "title": contents.title or corpus}),
        "splits": score_tables.splits(results, training),
        "other_data": pd.DataFrame(
            {"system": system, "other_data": other_data[system]}
            for system in scores["system"].unique()
            if system in other_data
        ),
        "winners": literature_tables.against_winners(scores, shared_task),
        "pairs": comparisons.all_pairs(results, contents.comparisons),
        "cross_corpus": cross_corpus,
        "cross_corpus_matrix": overviews.cross_corpus_matrix(cross_corpus, tested_on),
        "per_class": score_tables.per_class(results),
        "confusions": score_tables.confusions(results),
        "learning_curve": score_tables.learning_curves(results),
        "runs": provenance_tables.runs(results, contents.recipes, training),
        "ingredients": provenance_tables.ingredients(results, contents.checksums),
    }


def of_olid(results: Results, contents: Contents) -> dict[str, pd.DataFrame]:
    return {
        "claims": claims.verdicts(results),
        "comparisons": comparisons.requested(results, contents.comparisons),
        "trial_to_test": claims.trial_to_test(results),
        "jamming": robustness.jamming(results),
        "disguises": robustness.disguises(results),
        "noise": robustness.noise(results),
        "audit": robustness.audit(results),
        "audit_by_test": robustness.audit_by(results, "functionality"),
        "audit_by_group": robustness.audit_by(results, "group"),
    }


if __name__ == "__main__":
    run(main)
