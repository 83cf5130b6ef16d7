"""Check and score one system's predictions, and pack all its seeds in the published form."""

from pathlib import Path

import pandas as pd

from affront.corpora.parts import read_gold
from affront.evaluation.alignment import align, with_task_labels
from affront.evaluation.metrics import confusion, describe
from affront.evaluation.predictions import read_predictions, write_predictions
from affront.evaluation.records import Record
from affront.models.folder import read_manifest
from affront.workflow.steps.command import run


def main(
    task: str,
    seeds: list[int],
    train: Path,
    posts: list[Path],
    predictions: list[Path],
    models: list[Path],
    out_predictions: Path,
    out_record: Path,
) -> None:
    everything, manifests = read_gold(posts, task), list(map(read_manifest, models))
    if any(part.trains_on_dev for one in manifests for part in one.recipe.with_parts()):
        everything = everything[everything["split"] != "dev"]
    clean_splits = set(read_gold(posts[:1], task)["split"])  # the others have tables of their own
    classes = sorted({*read_gold([train], task)["gold"], *everything["gold"]})
    tables, scores = [], {}
    for seed, path in zip(seeds, predictions, strict=True):
        table, gold = read_predictions(path), everything
        if models:  # a vote's member may have predicted more splits than are its own to report
            table = table[table["split"].isin(gold["split"])]
        elif "split" in table:  # a user's file may cover some splits only
            gold = gold[gold["split"].isin(table["split"])]
            table = with_task_labels(table, everything)
        table = align(table, gold, classes, path)
        table.insert(1, "seed", seed)
        tables.append(table)
        for split, rows in table.assign(gold=gold["gold"].to_numpy()).groupby("split"):
            if split in clean_splits:
                matrix = confusion(rows["gold"], rows["label"], classes)
                scores[f"{split} seed{seed}"] = describe(matrix, classes)
    write_predictions(pd.concat(tables), out_predictions, decimals=3)
    Record(scores, manifests).write(out_record)


if __name__ == "__main__":
    run(main)
