"""Tables of scores on clean text."""

from collections.abc import Mapping
from itertools import product

import numpy as np
import pandas as pd

from affront.corpora.corpus import label_column
from affront.corpora.olid import OFFENCE, OLID
from affront.evaluation import measures, metrics
from affront.evaluation.results import Results

OTHER_CORPUS = "on-"  # a split of another corpus's test posts has this before that one's name


def clean_runs(results: Results) -> list[tuple[str, str, str]]:
    return [
        (task, system, split)
        for task in sorted(results.classes)
        for split in OLID.splits
        for system in results.systems(task, split)
    ]


def calibration_error(results: Results, task: str, system: str, split: str) -> float:
    columns = [f"p_{label}" for label in results.classes[task]]
    runs = results.runs(task, system, split)
    if not set(columns) <= set(runs[0]):
        return np.nan
    is_gold = results.gold[task, split]["gold"].to_numpy()[:, None] == np.array(
        results.classes[task]
    )
    return float(
        np.mean([metrics.calibration_error(run[columns].to_numpy(), is_gold) for run in runs])
    )


def summary(results: Results, other_data: Mapping[str, str]) -> pd.DataFrame:
    rows, is_marked = [], any(entry.system in other_data for entry in results.records)
    for task, system, split in clean_runs(results):
        matrices = results.confusions(task, system, split)
        by_seed = pd.Series([measures.macro_f1(matrix[None]).value for matrix in matrices])
        row: dict[str, object] = {"task": task, "system": system, "split": split}
        row |= results.macro_f1(task, system, split).columns("macro_f1")
        row["sd"] = by_seed.std()
        row["accuracy"] = metrics.accuracy(matrices).mean()
        row["calibration_error"] = calibration_error(results, task, system, split)
        rows.append(row | ({"other_data": other_data.get(system)} if is_marked else {}))
    return pd.DataFrame(rows)


def per_class(results: Results) -> pd.DataFrame:
    rows = []
    for task, system, split in clean_runs(results):
        classes = results.classes[task]
        described = [
            metrics.describe(matrix, classes) for matrix in results.confusions(task, system, split)
        ]
        means = {
            name: np.mean([one[name] for one in described], axis=0)
            for name in ("precision", "recall", "f1")
        }
        rows.append(
            pd.DataFrame({"task": task, "system": system, "split": split, "class": classes} | means)
        )
    return pd.concat(rows)


def confusions(results: Results) -> pd.DataFrame:
    rows = []
    for task, system, split in clean_runs(results):
        classes, run = results.classes[task], {"task": task, "system": system, "split": split}
        matrix = results.confusions(task, system, split).mean(axis=0)
        rows += [
            run | {"gold": classes[gold], "predicted": classes[predicted], "posts": posts}
            for (gold, predicted), posts in np.ndenumerate(matrix)
        ]
    return pd.DataFrame(rows)


def cross_corpus(results: Results, corpus: str) -> pd.DataFrame:
    """The systems that met other corpora's test posts: on this one's, and on each of those."""
    task = OFFENCE.name
    others = {
        split.removeprefix(OTHER_CORPUS): split
        for own, split in results.gold
        if own == task and split.startswith(OTHER_CORPUS)
    }
    travelled = {system for split in others.values() for system in results.systems(task, split)}
    return pd.DataFrame(
        {"trained_on": corpus, "tested_on": name, "system": system}
        | results.macro_f1(task, system, split).columns("macro_f1")
        for name, split in ({corpus: "test"} | others).items()
        for system in results.systems(task, split)
        if system in travelled
    )


def splits(results: Results, train: pd.DataFrame) -> pd.DataFrame:
    """How many posts each split has, of each label."""
    rows = []
    for task, split in product(sorted(results.classes), OLID.splits):
        if split == "train":
            labels = train[label_column(task)]
        elif (task, split) in results.gold:
            labels = results.gold[task, split]["gold"]
        else:
            continue
        counts = labels.value_counts().sort_index()
        listing = ", ".join(f"{count:,} {label}" for label, count in counts.items())
        rows.append({"task": task, "split": split, "posts": counts.sum(), "labels": listing})
    return pd.DataFrame(rows)


def learning_curves(results: Results) -> pd.DataFrame:
    rows = [
        {"task": entry.task, "system": entry.curve.system, "percent": round(100 * share)}
        | results.macro_f1(entry.task, name, "dev").columns("macro_f1")
        for entry in results.records
        if entry.curve
        for name, share in ((entry.system, entry.curve.share), (entry.curve.system, 1))
        if (entry.task, name, "dev") in results.predictions
    ]
    table = pd.DataFrame(rows)
    return table.drop_duplicates().sort_values(["task", "system", "percent"]) if rows else table
