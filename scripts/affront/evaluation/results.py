"""All the evaluated predictions of a data set, beside its gold labels."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from affront.corpora.parts import read_gold
from affront.evaluation import bootstrap, metrics
from affront.evaluation.bootstrap import Estimate
from affront.evaluation.predictions import read_predictions
from affront.files import read_json


class Missing(LookupError):
    """That system has not been run on that split."""


def name_of(path: Path) -> tuple[str, str]:
    task, system, *_ = path.name.split(".")
    return task, system


class Results:
    """`records` are the evaluate rule's manifests/*.json; predictions/ lies beside them."""

    def __init__(self, records: Sequence[Path], posts: Sequence[Path]) -> None:
        self.records = {name_of(path): read_json(path) for path in records}
        self.gold: dict[tuple[str, str], pd.DataFrame] = {}
        self.classes: dict[str, list[str]] = {}
        for task in dict.fromkeys(task for task, _ in self.records):
            gold = read_gold(posts, task)
            self.classes[task] = sorted(gold["gold"].unique())
            self.gold |= {
                (task, split): rows.set_index("id") for split, rows in gold.groupby("split")
            }
        self.predictions: dict[tuple[str, str, str], list[pd.DataFrame]] = {}
        for path in records:
            task, system = name_of(path)
            table = read_predictions(path.parents[1] / "predictions" / f"{path.stem}.tsv.gz")
            for (split, _), rows in table.groupby(["split", "seed"]):
                if (task, split) not in self.gold:
                    continue  # an experiment that the config has since dropped
                aligned = rows.set_index("id").loc[self.gold[task, split].index]
                self.predictions.setdefault((task, system, split), []).append(aligned)

    def systems(self, task: str, split: str) -> list[str]:
        """In the order of the records."""
        return [
            system
            for t, system in self.records
            if t == task and (t, system, split) in self.predictions
        ]

    def runs(self, task: str, system: str, split: str) -> list[pd.DataFrame]:
        """One table of predictions for each seed."""
        if (task, system, split) not in self.predictions:
            raise Missing(system)
        return self.predictions[task, system, split]

    def confusions(self, task: str, system: str, split: str) -> np.ndarray:
        runs, classes = self.runs(task, system, split), self.classes[task]
        return np.array(
            [
                metrics.confusion(self.gold[task, split]["gold"], run["label"], classes)
                for run in runs
            ]
        )

    def macro_f1(self, task: str, system: str, split: str) -> Estimate:
        """The mean over seeds, on the sample and on each resample of its posts."""
        runs, classes = self.runs(task, system, split), self.classes[task]
        gold = self.gold[task, split]["gold"]
        counts = bootstrap.totals(
            np.hstack([metrics.cells(gold, run["label"], classes) for run in runs])
        )
        matrices = counts.reshape(len(counts), len(runs), len(classes), len(classes))
        return Estimate(metrics.macro_f1(matrices).mean(axis=1))

    def flagged(self, system: str, split: str, among: Any) -> Estimate:
        """The share of some posts that a system calls offensive."""
        calls = np.mean([run["label"] == "OFF" for run in self.runs("a", system, split)], axis=0)
        return Estimate.share(calls, np.asarray(among, dtype=bool))

    def manifests(self) -> Iterator[tuple[str, str, list[dict[str, Any]]]]:
        for (task, system), record in self.records.items():
            yield task, system, record["manifests"]
