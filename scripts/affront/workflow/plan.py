"""From the config to runs: which seeds a system has, and which other runs each one builds on."""

from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any

from affront.corpora.olid import OLID
from affront.errors import AffrontError
from affront.training.systems import Adopted, Trained, changed
from affront.workflow.catalogue import PEERS
from affront.workflow.config import read_config
from affront.workflow.datasets import Dataset, all_datasets
from affront.workflow.experiments import Design, designs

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
        return f"{self.folder}/predictions{'.tsv' if self.dataset.heads else ''}"


class Plan:
    def __init__(self, raw_config: dict[str, Any]) -> None:
        self.config, self.catalogue = read_config(raw_config)
        self.experiments = designs(self.config, self.catalogue)
        self.datasets = all_datasets(self.config)
        self.check_systems()

    @property
    def on_olid(self) -> list[str]:
        """What `all` runs. A user's system that an experiment names belongs to that."""
        taken = {name for design in self.experiments.values() for name in design.systems}
        own = (name for name in self.config.own_systems if name not in taken)
        return self.config.with_rivals([*self.config.systems, *own])

    def designs_on(self, dataset: Dataset) -> dict[str, Design]:
        designs = self.experiments.items()
        return {name: design for name, design in designs if dataset.name in design.trained_on}

    def tested_on(self, dataset: Dataset, system: str | None = None) -> list[str]:
        """The other corpora on which this one's models, or one system's, are tested."""
        others = {
            name
            for design in self.designs_on(dataset).values()
            if design.cross_test and system in (None, *design.systems)
            for name in design.corpora
        }
        return sorted(others - {dataset.name})

    def tasks(self, dataset: Dataset, system: str) -> tuple[str, ...]:
        return tuple(task for task in self.catalogue[system].tasks if task in dataset.heads)

    def check_systems(self) -> None:
        placed = [(OLID.name, system) for system in self.on_olid]
        for design in self.experiments.values():
            placed += product(design.trained_on, design.systems)
        for corpus, system in placed:
            if isinstance(row := self.catalogue[system], Adopted):
                for task in self.tasks(self.datasets[corpus], system):
                    if not Path(file := row.path(corpus, task)).is_file():
                        raise AffrontError(f"the predictions of {system}: there is no file {file}")

    def own_dataset(self, name: str, encoder: str | None) -> Dataset:
        return Dataset(name, encoder=encoder, pretraining=self.datasets["olid"].pretraining)

    def seeds(self, dataset: Dataset, system: str) -> list[int]:
        row = self.catalogue[system]
        if parents := self.catalogue.parents(system):
            return max((self.seeds(dataset, parent) for parent in parents), key=len)
        if not isinstance(row, Trained) or row.seeds == "one":
            return [1]
        seeds: list[int] = list(dict.fromkeys(getattr(self.config, row.seeds)))
        return seeds if dataset.heads and not (dataset.is_sample or row.share) else seeds[:1]

    def runs(self, dataset: Dataset, task: str, system: str) -> list[Run]:
        return [Run(dataset, task, system, seed) for seed in self.seeds(dataset, system)]

    def first_run(self, dataset: Dataset, system: str) -> Run:
        task = self.tasks(dataset, system)[0] if dataset.heads else OWN_TASK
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
        """Teachers know OLID's labels, and no others."""
        name = self.catalogue.trained(run.system).teacher
        return self.first_run(run.dataset, name) if name and run.dataset.is_olid else None

    def panel(self, run: Run) -> list[Run]:
        """The demo does without the peers, which are large downloads."""
        names = self.catalogue.trained(run.system).panel if run.dataset.is_olid else ()
        wanted = (name for name in names if not (run.dataset.is_sample and name in PEERS))
        return [self.first_run(run.dataset, name) for name in wanted]

    def row(self, run: Run) -> Trained:
        """The catalogue's row, or the one that stands in for it away from OLID."""
        row = self.catalogue.trained(run.system)
        stand_in = row.off_olid if run.dataset.heads else row.on_own_posts
        if run.dataset.is_olid or not stand_in:
            return row
        other = self.catalogue.trained(stand_in)
        return changed(
            other, {key: row.settings[key] for key in row.set_by_user & {*other.settings}}
        )

    def pretraining(self, run: Run) -> Run | None:
        name, dataset = self.catalogue.trained(run.system).pretrained_as, run.dataset.pretraining
        return self.first_run(dataset, name) if name and dataset else None

    def tasks_learned(self, run: Run) -> tuple[str, ...]:
        row = self.catalogue[run.system]
        several = isinstance(row, Trained) and row.multitask and run.dataset.heads
        return self.tasks(run.dataset, run.system) if several else (run.task,)

    def training_folder(self, run: Run) -> str:
        """A model of several tasks is trained once, under their names joined."""
        return replace(run, task="".join(self.tasks_learned(run))).folder

    def model(self, run: Run) -> str:
        return f"{self.training_folder(run)}/model"
