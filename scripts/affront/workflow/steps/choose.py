"""Choose a system and a threshold for a user's data set, and make its model folder and report."""

from dataclasses import asdict
from pathlib import Path

import pandas as pd

from affront.corpora.parts import read_parts
from affront.errors import AffrontError
from affront.evaluation.results import Results
from affront.files import atomic, link_tree, read_json, write_json, write_text
from affront.models.decision import Decision
from affront.models.folder import read_manifest, seal
from affront.models.reader import Reader
from affront.report import findings
from affront.report.tables import write_tsv
from affront.training import thresholds
from affront.training.recommendation import SPLIT, TASK, balance_labels, compare, predictions_of
from affront.workflow.steps.command import Settings, run

ENOUGH_UNLABELLED = 500


def main(
    settings: Settings,
    records: list[Path],
    models: list[Path],
    posts: Path,
    unlabelled: Path,
    facts: Path,
    out_model: Path,
    out_summary: Path,
    out_findings: Path,
) -> None:
    results, known = Results(records, [posts]), read_json(facts)
    gold, positive, systems = (
        results.gold[TASK, SPLIT],
        known["positive"],
        results.systems(TASK, SPLIT),
    )
    if any(settings.values()) and not positive:
        raise AffrontError(
            "a threshold needs to know which labels call for review: give --positive"
        )
    balance_labels(results, positive)
    scoring = [system for system in systems if predictions_of(results, system).probabilities]
    if any(settings.values()) and not scoring:
        raise AffrontError("none of these systems gives a score to set a threshold on; add linear")
    comparison = compare(results, scoring if any(settings.values()) else systems)
    chosen = comparison.set_index("verdict")["system"]["recommended"]
    folder, predicted = models[systems.index(chosen)], predictions_of(results, chosen)

    decision = Decision(positive)
    lines = [findings.about_choice(comparison, len(gold)), findings.about_positive(known)]
    lines += [f"In the input, affront {remark}." for remark in known["remarks"]]
    tables = {"comparison": comparison, "suspects": findings.suspects(gold, predicted)}
    if positive and predicted.probabilities:
        scores = queue_scores = decision.scores(predicted)
        # People often label the worst posts first, so the rest say more about a queue's size.
        if len(others := read_parts([unlabelled])) >= ENOUGH_UNLABELLED:
            queue_scores = decision.scores(Reader(folder).predict(list(others["text"]))[TASK])
        points = thresholds.operating_points(
            scores, gold["gold"].isin(positive).to_numpy(), queue_scores
        )
        point, met = thresholds.choose(points, settings)
        decision = Decision(positive, thresholds.cut_off(point))
        lines += findings.about_threshold(point, met, settings)
        tables["thresholds"] = findings.threshold_table(points, point)
    tables["confusions"] = findings.confusion_cells(
        gold["gold"], decision.labels(predicted), results.classes[TASK]
    )

    with atomic(out_model) as draft:
        link_tree(folder, draft)
        seal(draft, read_manifest(folder) | {"decision": asdict(decision), "findings": lines})
        write_text(draft / "README.md", findings.model_card(lines, results.classes[TASK]))
    write_tsv(comparison, out_summary)
    write_json(
        out_findings,
        {
            "lines": lines,
            "tables": {name: as_json(table) for name, table in tables.items() if len(table)},
        },
    )


def as_json(table: pd.DataFrame) -> Settings:
    return table.to_dict("split", index=False)


if __name__ == "__main__":
    run(main)
