"""Which results each report covers, and where it lies."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from affront.corpora import assets
from affront.evaluation.entries import Entry
from affront.report.contents import Contents
from affront.training.systems import Adopted
from affront.workflow import inputs
from affront.workflow.datasets import Dataset
from affront.workflow.plan import Run
from affront.workflow.recipes import other_data, recipe_of
from affront.workflow.targets import SOURCES, Targets

# A job with this input cannot run, so Snakemake takes its existing outputs as they are.
LEFT_AS_IT_IS = {"predictions": ["not requested"]}


@dataclass(frozen=True)
class Report:
    dataset: Dataset
    is_published: bool = False

    @property
    def name(self) -> str:
        """Its folder in results/."""
        if not self.is_published:
            return f"reports/{self.dataset.name}"
        return "published" if self.dataset.is_olid else f"published/{self.dataset.name}"

    def record(self, entry: Entry) -> str:
        return f"results/{self.name}/manifests/{entry.name}.json"

    def predictions(self, entry: Entry) -> str:
        return f"results/{self.name}/predictions/{entry.name}.tsv.gz"


class Reports:
    def __init__(self, targets: Targets) -> None:
        self.targets, self.plan, self.catalogue = targets, targets.plan, targets.catalogue
        datasets = self.plan.datasets.values()
        local = [Report(one) for one in datasets if one.is_olid or self.plan.designs_on(one)]
        published = [Report(one.dataset, True) for one in local if not one.dataset.is_sample]
        self.by_name = {report.name: report for report in local + published}

    def __getitem__(self, name: str) -> Report:
        return self.by_name[name]

    def finished(self, report: Report) -> set[Entry]:
        files = Path("results", report.name, "manifests").glob("*.json")
        return {self.targets.entry(*path.stem.split(".", 1)) for path in files}

    def covered(self, report: Report) -> list[Entry]:
        """On a public corpus, results add up: what earlier invocations made stays in, as it is."""
        dataset = report.dataset
        if report.is_published:
            entries = self.finished(report) | self.to_publish(dataset)
        elif dataset.is_sample or dataset.own_files:  # its posts may have changed since
            entries = self.targets.entries(dataset)
        else:
            entries = self.known(self.finished(report)) | self.targets.entries(dataset)
        places = {name: place for place, name in enumerate(self.catalogue.rows)}
        return sorted(entries, key=lambda e: (e.task, places.get(e.system, len(places)), e.system))

    def known(self, entries: set[Entry]) -> set[Entry]:
        return {entry for entry in entries if entry.system in self.catalogue.rows}

    def to_publish(self, dataset: Dataset) -> set[Entry]:
        if "publish" not in self.targets.requested:
            return set()
        finished = self.known(self.finished(Report(dataset)))
        if dataset.own_files:
            current = {
                one for design in self.plan.designs_on(dataset).values() for one in design.systems
            }
            finished = {entry for entry in finished if entry.system in current}
        return finished | self.targets.entries(dataset)

    def pages_to_publish(self) -> list[str]:
        """Those of each corpus and experiment that has results here."""
        published = [report for report in self.by_name.values() if report.is_published]
        made = {one.dataset.name: one for one in published if self.to_publish(one.dataset)}
        folders = [report.name for report in made.values()] or ["published"]
        folders += [
            f"published/experiment-{name}"
            for name, design in self.plan.experiments.items()
            if made.keys() >= set(design.trained_on)
        ]
        return [f"results/{folder}/report.html" for folder in folders]

    def publication_inputs(self, report: str, task: str, system: str) -> dict[str, Any]:
        local, entry = Report(self[report].dataset), self.targets.entry(task, system)
        if entry not in self.to_publish(local.dataset):
            return LEFT_AS_IT_IS
        return {"predictions": local.predictions(entry), "record": local.record(entry)}

    def evaluation_inputs(self, dataset: Dataset, task: str, system: str) -> dict[str, Any]:
        if self.targets.entry(task, system) not in self.targets.entries(dataset):
            return LEFT_AS_IT_IS  # so `quick` never retrains BERT
        if isinstance(row := self.catalogue[system], Adopted):
            files = {"predictions": [row.path(dataset.name, task)], "models": []}
        else:
            files = inputs.outputs_of(self.plan, self.plan.runs(dataset, task, system))
        parts = inputs.scored_parts(self.plan, dataset, task, system)
        return files | {"train": dataset.part("train"), "posts": list(map(dataset.part, parts))}

    def inputs(self, report: Report) -> dict[str, Any]:
        dataset, entries = report.dataset, self.covered(report)
        parts = {
            name
            for entry in entries
            for name in inputs.scored_parts(self.plan, dataset, entry.task, entry.system)
        }
        return {
            "records": list(map(report.record, entries)),
            "predictions": list(map(report.predictions, entries)),
            "train": dataset.part("train"),
            "posts": list(map(dataset.part, sorted(parts))),
        }

    def contents(self, report: Report) -> Contents:
        dataset, entries, rows = report.dataset, self.covered(report), self.catalogue.rows
        runs = {
            entry.name: Run(dataset, entry.task, entry.system, 1)
            for entry in entries
            if entry.system in rows and not (entry.curve or isinstance(rows[entry.system], Adopted))
        }
        learned = {run.system: other_data(self.plan, run) for run in runs.values()}
        return Contents(
            entries=entries,
            recipes={name: recipe_of(self.plan, run) for name, run in runs.items()},
            comparisons=self.comparisons(dataset),
            checksums={path: assets.ASSETS[path].sha256 for path in data_files(dataset)},
            is_sample=dataset.is_sample,
            corpus=dataset.corpus.name if dataset.corpus else dataset.name,
            title=dataset.title,
            other_data={system: data for system, data in learned.items() if data},
        )

    def comparisons(self, dataset: Dataset) -> list[tuple[str, str]]:
        config, designs = self.plan.config, self.plan.designs_on(dataset).values()
        pairs = (pair for design in designs for pair in design.comparisons)
        return list(dict.fromkeys([*config.compare_with.items(), *pairs, *config.comparisons]))

    def experiment_tables(self, place: str, experiment: str) -> list[str]:
        datasets = (
            self.plan.datasets[name] for name in self.plan.experiments[experiment].trained_on
        )
        return [f"results/{Report(one, place == 'published').name}/tables" for one in datasets]


def data_files(dataset: Dataset) -> list[str]:
    if dataset.is_sample or not dataset.corpus:
        return []
    sources = SOURCES if dataset.is_olid else [dataset.corpus.source]
    return [path for source in sources for path in source.paths]
