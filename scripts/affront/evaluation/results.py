"""All the evaluated predictions of a data set, beside its gold labels."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from affront.corpora.parts import read_gold
from affront.evaluation import bootstrap, measures, metrics
from affront.evaluation.bootstrap import Estimate
from affront.evaluation.entries import Entry
from affront.evaluation.predictions import read_predictions
from affront.evaluation.records import Record
from affront.models.manifest import Recipe


class Missing(LookupError):
    """That system has not been run on that split."""


class Results:
    """Each entry has a record and a file of predictions."""

    def __init__(
        self,
        entries: Sequence[Entry],
        records: Sequence[Path],
        predictions: Sequence[Path],
        posts: Sequence[Path],
    ) -> None:
        self.records = dict(zip(entries, map(Record.read, records), strict=True))
        self.gold: dict[tuple[str, str], pd.DataFrame] = {}
        labels: dict[str, set[str]] = {}
        for task in dict.fromkeys(entry.task for entry in entries):
            gold = read_gold(posts, task)
            labels[task] = set(gold["gold"])
            self.gold |= {
                (task, split): rows.set_index("id") for split, rows in gold.groupby("split")
            }
        self.predictions: dict[tuple[str, str, str], dict[int, pd.DataFrame]] = {}
        for entry, path in zip(entries, predictions, strict=True):
            table = read_predictions(path)
            labels[entry.task] |= set(table["label"].unique())  # only train may have a rare one
            for (split, seed), rows in table.groupby(["split", "seed"]):
                if (entry.task, split) not in self.gold:
                    continue  # an experiment that the config has since dropped
                aligned = rows.set_index("id").loc[self.gold[entry.task, split].index]
                self.predictions.setdefault((entry.task, entry.system, split), {})[seed] = aligned
        self.classes = {task: sorted(own) for task, own in labels.items()}
        self.macro_f1 = cache(self.resampled_macro_f1)

    def systems(self, task: str, split: str) -> list[str]:
        """In the order of the entries, less the points of learning curves."""
        return [
            entry.system
            for entry in self.records
            if entry.task == task
            and not entry.curve
            and (task, entry.system, split) in self.predictions
        ]

    def by_seed(self, task: str, system: str, split: str) -> dict[int, pd.DataFrame]:
        if (task, system, split) not in self.predictions:
            raise Missing(system)
        return self.predictions[task, system, split]

    def runs(self, task: str, system: str, split: str) -> list[pd.DataFrame]:
        """One table of predictions for each seed."""
        return list(self.by_seed(task, system, split).values())

    def confusions(self, task: str, system: str, split: str) -> np.ndarray:
        runs, gold = self.runs(task, system, split), self.gold[task, split]["gold"]
        return np.array([metrics.confusion(gold, run["label"], self.classes[task]) for run in runs])

    def resampled_macro_f1(self, task: str, system: str, split: str) -> Estimate:
        """The mean over seeds."""
        runs, gold = self.by_seed(task, system, split), self.gold[task, split]["gold"]
        return bootstrap.over_seeds(
            {
                seed: measures.macro_f1(measures.confusions(gold, run["label"], self.classes[task]))
                for seed, run in runs.items()
            }
        )

    def lead(self, task: str, split: str, system: str, rival: str) -> tuple[str, Estimate]:
        """What is measured, and by how much `system` is ahead."""
        difference = self.macro_f1(task, system, split) - self.macro_f1(task, rival, split)
        place = f"{task.upper()} {split}" if len(self.classes) > 1 else split
        return f"{system} − {rival}, {place}", difference

    def share_called(
        self, task: str, system: str, split: str, label: str, among: np.ndarray
    ) -> Estimate:
        """The share of some posts that get this label, as a mean over seeds."""
        return bootstrap.over_seeds(
            {
                seed: Estimate.share((run["label"] == label).to_numpy(bool), among)
                for seed, run in self.by_seed(task, system, split).items()
            }
        )

    def calls(self, task: str, system: str, split: str, label: str) -> pd.Series:
        """For each post, the share of seeds that give it this label."""
        runs = self.runs(task, system, split)
        return pd.concat([run["label"] == label for run in runs], axis=1).mean(axis=1)

    def recipes(self) -> Iterator[Recipe]:
        for record in self.records.values():
            for manifest in record.manifests:
                yield from manifest.recipe.with_parts()
