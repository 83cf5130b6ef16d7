"""Tables of scores on clean text."""

from contextlib import suppress
from itertools import product

import numpy as np
import pandas as pd

from affront.corpora.olid import OLID
from affront.evaluation import metrics
from affront.evaluation.paired import paired_tests
from affront.evaluation.results import Missing, Results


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


def summary(results: Results) -> pd.DataFrame:
    rows = []
    for task, system, split in clean_runs(results):
        matrices = results.confusions(task, system, split)
        by_seed = metrics.macro_f1(matrices)
        row: dict[str, object] = {
            "task": task,
            "system": system,
            "split": split,
            "seeds": len(by_seed),
        }
        row |= results.macro_f1(task, system, split).columns("macro_f1")
        row["sd"] = by_seed.std(ddof=1) if len(by_seed) > 1 else np.nan
        row["accuracy"] = metrics.accuracy(matrices).mean()
        row["calibration_error"] = calibration_error(results, task, system, split)
        rows.append(row)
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


def comparisons(results: Results, pairs: list[tuple[str, str]]) -> pd.DataFrame:
    claims = []
    for (system, rival), task, split in product(pairs, sorted(results.classes), ("dev", "test")):
        with suppress(Missing):
            claims.append((f"{system} beats {rival}", *results.lead(task, split, system, rival)))
    return paired_tests(claims)


def learning_curves(results: Results) -> pd.DataFrame:
    rows = [
        {"task": entry.task, "system": entry.curve.system, "percent": round(100 * share)}
        | results.macro_f1(entry.task, name, "dev").columns("macro_f1")
        for entry in results.records
        if entry.curve
        for name, share in ((entry.system, entry.curve.share), (entry.curve.system, 1))
    ]
    table = pd.DataFrame(rows)
    return table.drop_duplicates().sort_values(["task", "system", "percent"]) if rows else table
