"""From the config to runs: which seeds a system has, and which other runs each one builds on."""

from dataclasses import dataclass, replace
from typing import Any

from affront.errors import AffrontError
from affront.training.systems import Trained, changed
from affront.workflow.catalogue import PEERS
from affront.workflow.config import read_config
from affront.workflow.datasets import Dataset, built_in

OWN_TASK = "label"  # stands for all of a user's label columns


@dataclass(frozen=True)
class Run:
    dataset: Dataset
    task: str
    system: str
    seed: int

    @property
    def folder(self) -> str:
        return f"results/runs/{self.dataset.name}/{self.task}/{self.system}/seed{self.seed}"

    @property
    def predictions(self) -> str:
        """On a user's own posts, it is a folder with a file for each head."""
        return f"{self.folder}/predictions{'.tsv' if self.dataset.corpus else ''}"


class Plan:
    def __init__(self, raw_config: dict[str, Any]) -> None:
        self.config, self.catalogue = read_config(raw_config)
        self.datasets = built_in(self.config)
        for name, own in self.config.datasets.items():
            if name in (*self.datasets, "vectors"):
                raise AffrontError(f"datasets: the name '{name}' is taken by a built-in data set")
            self.datasets[name] = self.own_dataset(name, own.encoder)

    def own_dataset(self, name: str, encoder: str | None) -> Dataset:
        return Dataset(name, encoder=encoder, pretraining=self.datasets["olid"].pretraining)

    def seeds(self, dataset: Dataset, system: str) -> list[int]:
        row = self.catalogue[system]
        if parents := self.catalogue.parents(system):
            return max((self.seeds(dataset, parent) for parent in parents), key=len)
        if not isinstance(row, Trained) or row.seeds == "one":
            return [1]
        seeds: list[int] = list(dict.fromkeys(getattr(self.config, row.seeds)))
        return seeds if dataset.corpus and not (dataset.is_sample or row.share) else seeds[:1]

    def runs(self, dataset: Dataset, task: str, system: str) -> list[Run]:
        return [Run(dataset, task, system, seed) for seed in self.seeds(dataset, system)]

    def first_run(self, dataset: Dataset, system: str) -> Run:
        task = self.catalogue[system].tasks[0] if dataset.corpus else OWN_TASK
        return self.runs(dataset, task, system)[0]

    def parent_runs(self, run: Run) -> list[Run]:
        """A parent with fewer seeds than its child serves several of them."""
        runs = []
        for parent in self.catalogue.parents(run.system):
            seeds = self.seeds(run.dataset, parent)
            seed = run.seed if run.seed in seeds else seeds[0]
            runs.append(replace(run, system=parent, seed=seed))
        return runs

    def teacher(self, run: Run) -> Run | None:
        """Teachers know OLID's labels, not a user's."""
        name = self.catalogue.trained(run.system).teacher
        return self.first_run(run.dataset, name) if name and run.dataset.corpus else None

    def panel(self, run: Run) -> list[Run]:
        """The demo does without the peers, which are large downloads."""
        names = self.catalogue.trained(run.system).panel if run.dataset.corpus else ()
        wanted = (name for name in names if not (run.dataset.is_sample and name in PEERS))
        return [self.first_run(run.dataset, name) for name in wanted]

    def row(self, run: Run) -> Trained:
        """The catalogue's row, or the one that stands in for it on a user's own posts."""
        row = self.catalogue.trained(run.system)
        if run.dataset.corpus or not row.on_own_posts:
            return row
        other = self.catalogue.trained(row.on_own_posts)
        return changed(
            other, {key: row.settings[key] for key in row.set_by_user & {*other.settings}}
        )

    def pretraining(self, run: Run) -> Run | None:
        name, dataset = self.catalogue.trained(run.system).pretrained_as, run.dataset.pretraining
        return self.first_run(dataset, name) if name and dataset else None

    def tasks_learned(self, run: Run) -> tuple[str, ...]:
        row = self.catalogue[run.system]
        several = isinstance(row, Trained) and row.multitask and run.dataset.corpus
        return row.tasks if several else (run.task,)

    def training_folder(self, run: Run) -> str:
        """A model of several tasks is trained once, under their names joined."""
        return replace(run, task="".join(self.tasks_learned(run))).folder

    def model(self, run: Run) -> str:
        return f"{self.training_folder(run)}/model"
