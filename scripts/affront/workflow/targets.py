"""Which systems each named target runs, and which results each report covers."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from affront.corpora import assets
from affront.files import fingerprint
from affront.workflow import sources
from affront.workflow.catalogue import LAPTOP, OURS, PEERS, Adopted, Settings
from affront.workflow.plan import OWN_TASK, Plan, Run, base_name
from affront.workflow.sources import part

NEURAL = {"recurrent", "finetune"}
PUBLISHED = "published"

# A job with this input cannot run, so Snakemake takes its existing outputs as they are.
LEFT_AS_IT_IS = {"predictions": ["not requested"]}

Entry = tuple[str, str]  # a task and a system


def record(report: str, entry: Entry) -> str:
    return f"results/{report}/manifests/{'.'.join(entry)}.json"


def packed_predictions(report: str, entry: Entry) -> str:
    return f"results/{report}/predictions/{'.'.join(entry)}.tsv.gz"


def dataset_of(report: str) -> str:
    """A report is "reports/<dataset>", or "published"."""
    return "olid" if report == PUBLISHED else report.removeprefix("reports/")


class Targets:
    def __init__(self, plan: Plan, ask_for_targets: Callable[[], Iterable[str]]) -> None:
        self.plan, self.config, self.ask_for_targets = plan, plan.config, ask_for_targets

    @cached_property
    def requested(self) -> set[str]:
        """Snakemake knows these only once it has read the Snakefile."""
        return set(self.ask_for_targets())

    def systems(self, dataset: str) -> list[str]:
        """Those that this invocation brings up to date."""
        config = self.config
        if self.plan.is_own(dataset):
            return config.datasets[dataset].systems or list(LAPTOP)
        full = [*config.systems, *config.own_systems]
        if dataset == "demo":
            ours = [name for name in full + config.beyond if name not in PEERS]
            return [name for name in ours if not isinstance(self.plan.row(name), Adopted)]
        quick = [name for name in full if not self.plan.cost(name) & NEURAL]
        by_target = {"all": full, "quick": quick, "beyond": config.beyond, "publish": []}
        return [
            name
            for target in self.requested & by_target.keys() or ["all"]
            for name in by_target[target]
        ]

    def entries(self, dataset: str) -> list[Entry]:
        if self.plan.is_own(dataset):
            return [(OWN_TASK, system) for system in dict.fromkeys(self.systems(dataset))]
        entries = []
        for system in self.systems(dataset):
            tasks = self.plan.row(system).tasks
            entries += [(task, system) for task in tasks]
            if system in self.config.learning_curve:
                entries += [(tasks[0], f"{system}-{percent}pct") for percent in range(10, 100, 10)]
        return self.in_order(entries)

    def in_order(self, entries: Iterable[Entry]) -> list[Entry]:
        places = {name: place for place, name in enumerate(self.plan.rows)}
        return sorted(
            set(entries), key=lambda e: (e[0], places.get(base_name(e[1]), len(places)), e[1])
        )

    def covered(self, report: str) -> list[Entry]:
        """On OLID, results add up: what earlier invocations made stays in, as it is."""
        dataset = dataset_of(report)
        if dataset != "olid":
            return self.entries(dataset)
        files = Path("results", report, "manifests").glob("*.json")
        earlier = [(path.stem.partition(".")[::2]) for path in files]
        if report == PUBLISHED:
            return self.in_order([*earlier, *self.to_publish])
        known = [entry for entry in earlier if base_name(entry[1]) in self.plan.rows]
        return self.in_order([*known, *self.entries(dataset)])

    @cached_property
    def to_publish(self) -> list[Entry]:
        return self.covered("reports/olid") if "publish" in self.requested else []

    def publication_inputs(self, task: str, system: str) -> dict[str, Any]:
        if (entry := (task, system)) not in self.to_publish:
            return LEFT_AS_IT_IS
        return {
            "predictions": packed_predictions("reports/olid", entry),
            "record": record("reports/olid", entry),
        }

    def evaluation_inputs(self, dataset: str, task: str, system: str) -> dict[str, Any]:
        if (task, system) not in self.entries(dataset):
            return LEFT_AS_IT_IS  # so `quick` never retrains BERT
        runs, row = self.plan.runs(dataset, task, system), self.plan.row(system)
        predicted = runs
        if own := self.config.datasets.get(dataset):
            folds = range(1, own.folds + 1)
            predicted = [replace(runs[0], dataset=f"{dataset}.fold{fold}") for fold in folds]
        files = {
            "predictions": [run.predictions for run in predicted],
            "models": [self.plan.model(run) for run in runs],
        }
        if isinstance(row, Adopted):
            files = {"predictions": [row.file.replace("{task}", task)], "models": []}
        parts = self.plan.scored_parts(dataset, task, system)
        return files | {
            "train": [part(dataset, "train")],
            "posts": [part(dataset, name) for name in parts],
        }

    def carded_models(self, dataset: str) -> list[str]:
        return [
            f"results/reports/{dataset}/models/{name}"
            for name in self.config.beyond
            if name in OURS
        ]

    def choice_inputs(self, dataset: str) -> dict[str, list[str]]:
        entries = self.entries(dataset)
        return {
            "records": [record(f"reports/{dataset}", entry) for entry in entries],
            "predictions": [packed_predictions(f"reports/{dataset}", entry) for entry in entries],
            "models": [self.plan.model(self.plan.runs(dataset, *entry)[0]) for entry in entries],
        }

    def report_inputs(self, report: str) -> dict[str, Any]:
        dataset, entries = dataset_of(report), self.covered(report)
        parts = {name for entry in entries for name in self.plan.scored_parts(dataset, *entry)}
        return {
            "records": [record(report, entry) for entry in entries],
            "predictions": [packed_predictions(report, entry) for entry in entries],
            "train": part(dataset, "train"),
            "posts": [part(dataset, name) for name in sorted(parts)],
        }

    def report_settings(self, report: str) -> Settings:
        dataset, own = dataset_of(report), self.config.own_systems
        recipes = {
            f"{task}.{system}": fingerprint(self.plan.recipe(Run(dataset, task, system, 1)))
            for task, system in self.covered(report)
            if system in self.plan.rows
        }
        pairs = [[name, system.compare_with] for name, system in own.items() if system.compare_with]
        files = assets.ASSETS.items() if dataset == "olid" else ()
        return {
            "dataset": dataset,
            "recipes": recipes,
            "comparisons": [*pairs, *self.config.comparisons],
            "checksums": {name: asset.sha256 for name, asset in files if asset.sha256},
        }

    def downloads(self) -> list[str]:
        """All that `all` and `beyond` need."""
        config = self.config
        files = {path for role in assets.ROLES for path in sources.source_files("olid", role)}
        files.add(sources.pretrained_folder(config.small_encoder))
        for system in [*config.systems, *config.own_systems, *config.beyond]:
            files |= set(
                map(sources.pretrained_folder, self.plan.row(system).settings.get("encoders", []))
            )
        for pivot in assets.PIVOTS:
            files |= set(sources.translation_inputs(config, "olid", pivot)["models"])
        if config.vectors != "encoder":
            files.add(sources.vectors_file(config))
        return sorted(files)
