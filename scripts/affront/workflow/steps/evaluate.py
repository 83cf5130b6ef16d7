"""Check and score one system's predictions, and pack all its seeds in the published form."""

from pathlib import Path

import pandas as pd

from affront.corpora.parts import read_gold
from affront.evaluation.alignment import align
from affront.evaluation.metrics import confusion, describe
from affront.evaluation.predictions import read_predictions, write_predictions
from affront.files import write_json
from affront.models.folder import read_manifest
from affront.workflow.steps.command import Settings, run


def main(
    settings: Settings,
    train: Path,
    posts: list[Path],
    predictions: list[Path],
    models: list[Path],
    out_predictions: Path,
    out_record: Path,
) -> None:
    task, everything = settings["task"], read_gold(posts, settings["task"])
    classes = sorted({*read_gold([train], task)["gold"], *everything["gold"]})
    tables, scores = [], {}
    folds = len(predictions) // len(settings["seeds"])  # a seed's predictions may come in folds
    for number, seed in enumerate(settings["seeds"]):
        paths = predictions[number * folds : (number + 1) * folds]
        table, gold = pd.concat(map(read_predictions, paths)), everything
        if models:  # a vote's member may have predicted more splits than are its own to report
            table = table[table["split"].isin(gold["split"])]
        elif "split" in table:  # a user's file may cover some splits only
            gold = gold[gold["split"].isin(table["split"])]
        table = align(table, gold, classes, paths[0])
        table.insert(1, "seed", seed)
        tables.append(table)
        for split, rows in table.assign(gold=gold["gold"].to_numpy()).groupby("split"):
            if "-" not in split:  # the noisy copies have tables of their own
                matrix = confusion(rows["gold"], rows["label"], classes)
                scores[f"{split} seed{seed}"] = describe(matrix, classes)
    write_predictions(pd.concat(tables), out_predictions, decimals=3)
    manifests = [read_manifest(model) for model in models]
    write_json(out_record, {"scores": scores, "manifests": manifests})


if __name__ == "__main__":
    run(main)
