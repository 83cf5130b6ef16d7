"""Which results each report covers. A report is "reports/<data set>", or "published"."""

from functools import cached_property
from pathlib import Path
from typing import Any

from affront.corpora import assets
from affront.evaluation.entries import Entry
from affront.report.contents import Contents
from affront.training.systems import Adopted
from affront.workflow import inputs
from affront.workflow.datasets import Dataset
from affront.workflow.plan import Run
from affront.workflow.recipes import recipe_of
from affront.workflow.targets import SOURCES, Targets

PUBLISHED, ON_OLID = "published", "reports/olid"
# A job with this input cannot run, so Snakemake takes its existing outputs as they are.
LEFT_AS_IT_IS = {"predictions": ["not requested"]}


def record(report: str, entry: Entry) -> str:
    return f"results/{report}/manifests/{entry.name}.json"


def packed_predictions(report: str, entry: Entry) -> str:
    return f"results/{report}/predictions/{entry.name}.tsv.gz"


class Reports:
    def __init__(self, targets: Targets) -> None:
        self.targets, self.plan, self.catalogue = targets, targets.plan, targets.catalogue
        self.datasets = {f"reports/{name}": one for name, one in self.plan.datasets.items()}
        self.datasets[PUBLISHED] = self.datasets[ON_OLID]

    def covered(self, report: str) -> list[Entry]:
        """On OLID, results add up: what earlier invocations made stays in, as it is."""
        dataset = self.datasets[report]
        files = [] if dataset.is_sample else Path("results", report, "manifests").glob("*.json")
        earlier = {self.targets.entry(*path.stem.split(".", 1)) for path in files}
        if report == PUBLISHED:
            entries = earlier | set(self.to_publish)
        else:
            known = {entry for entry in earlier if entry.system in self.catalogue.rows}
            entries = known | self.targets.entries(dataset)
        places = {name: place for place, name in enumerate(self.catalogue.rows)}
        return sorted(entries, key=lambda e: (e.task, places.get(e.system, len(places)), e.system))

    @cached_property
    def to_publish(self) -> list[Entry]:
        return self.covered(ON_OLID) if "publish" in self.targets.requested else []

    def publication_inputs(self, task: str, system: str) -> dict[str, Any]:
        if (entry := self.targets.entry(task, system)) not in self.to_publish:
            return LEFT_AS_IT_IS
        return {"predictions": packed_predictions(ON_OLID, entry), "record": record(ON_OLID, entry)}

    def evaluation_inputs(self, dataset: Dataset, task: str, system: str) -> dict[str, Any]:
        if self.targets.entry(task, system) not in self.targets.entries(dataset):
            return LEFT_AS_IT_IS  # so `quick` never retrains BERT
        if isinstance(row := self.catalogue[system], Adopted):
            files = {"predictions": [row.file.replace("{task}", task)], "models": []}
        else:
            files = inputs.outputs_of(self.plan, self.plan.runs(dataset, task, system))
        parts = inputs.scored_parts(self.plan, dataset, task, system)
        return files | {"train": dataset.part("train"), "posts": list(map(dataset.part, parts))}

    def inputs(self, report: str) -> dict[str, Any]:
        dataset, entries = self.datasets[report], self.covered(report)
        parts = {
            name
            for entry in entries
            for name in inputs.scored_parts(self.plan, dataset, entry.task, entry.system)
        }
        return {
            "records": [record(report, entry) for entry in entries],
            "predictions": [packed_predictions(report, entry) for entry in entries],
            "train": dataset.part("train"),
            "posts": list(map(dataset.part, sorted(parts))),
        }

    def contents(self, report: str) -> Contents:
        dataset, entries, config = self.datasets[report], self.covered(report), self.plan.config
        rows = self.catalogue.rows
        recipes = {
            entry.name: recipe_of(self.plan, Run(dataset, entry.task, entry.system, 1))
            for entry in entries
            if entry.system in rows and not (entry.curve or isinstance(rows[entry.system], Adopted))
        }
        own = config.own_systems.items()
        pairs = [(name, system.compare_with) for name, system in own if system.compare_with]
        files = [] if dataset.is_sample else [path for source in SOURCES for path in source.paths]
        return Contents(
            entries=entries,
            recipes=recipes,
            comparisons=[*pairs, *config.comparisons],
            checksums={path: assets.ASSETS[path].sha256 for path in files},
            is_sample=dataset.is_sample,
        )
