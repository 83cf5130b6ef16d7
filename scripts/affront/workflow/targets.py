"""Which systems each named target runs."""

from collections.abc import Callable, Iterable
from functools import cached_property

from affront.corpora.registry import IN_WORKFLOW
from affront.evaluation.entries import Entry
from affront.papers.ltl_ude.systems import PIVOTS, ROUND_TRIPS, WORD_LISTS
from affront.training.systems import NEURAL, Adopted
from affront.workflow import inputs
from affront.workflow.catalogue import CURVE_PERCENTS, MODERATOR, OURS, PEERS, point_name
from affront.workflow.datasets import Dataset
from affront.workflow.plan import Plan

SOURCES = [*(corpus.source for corpus in IN_WORKFLOW), WORD_LISTS, *ROUND_TRIPS.values()]


class Targets:
    def __init__(self, plan: Plan, ask_for_targets: Callable[[], Iterable[str]]) -> None:
        self.plan, self.config, self.ask_for_targets = plan, plan.config, ask_for_targets
        self.catalogue = plan.catalogue

    @cached_property
    def requested(self) -> set[str]:
        """Snakemake knows these only once it has read the Snakefile."""
        return set(self.ask_for_targets())

    def systems(self, dataset: Dataset) -> list[str]:
        """Those that this invocation brings up to date on a corpus."""
        config, full = self.config, self.plan.on_olid
        if dataset.is_sample:
            ours = [name for name in full + config.beyond if name not in PEERS]
            return [name for name in ours if not isinstance(self.catalogue[name], Adopted)]
        by_target = {name: [*one.systems] for name, one in self.plan.designs_on(dataset).items()}
        by_default = [*by_target]  # when a file is asked for
        if dataset.is_olid:
            quick = [name for name in full if not self.catalogue.costs(name) & NEURAL]
            by_target |= {"all": full, "quick": quick, "beyond": config.beyond}
            by_default = ["all"]
        by_target["publish"] = []
        return [
            name
            for target in self.requested & by_target.keys() or by_default
            for name in by_target[target]
        ]

    def entry(self, task: str, system: str) -> Entry:
        return Entry(task, system, self.catalogue.curve_points.get(system))

    def entries(self, dataset: Dataset) -> set[Entry]:
        entries = set()
        for system in self.systems(dataset):
            tasks = self.plan.tasks(dataset, system)
            entries |= {self.entry(task, system) for task in tasks}
            if dataset.is_olid and system in self.config.learning_curve:
                entries |= {self.entry(tasks[0], point_name(system, n)) for n in CURVE_PERCENTS}
        return entries

    def carded_models(self, dataset: str) -> list[str]:
        """A card describes a model that was calibrated on dev."""
        ours = (name for name in self.config.beyond if name in OURS)
        calibrated = (name for name in ours if not self.catalogue.trained(name).trains_on_dev)
        return [f"results/reports/{dataset}/models/{name}" for name in calibrated]

    def moderation_report(self, dataset: str) -> list[str]:
        return [f"results/reports/{dataset}/moderation"] if MODERATOR in self.config.beyond else []

    def downloads(self) -> list[str]:
        """All that `all` and `beyond` need."""
        config, olid = self.config, self.plan.datasets["olid"]
        files = {path for source in SOURCES for path in olid.files(source)}
        files.add(inputs.pretrained_folder(config.small_encoder))
        systems = [*self.plan.on_olid, *config.beyond]
        systems += [teacher for system in systems for teacher in self.catalogue.teachers(system)]
        if MODERATOR in systems:
            files |= {file for own in olid.moderation_files.values() for file in own}
        for system in systems:
            encoders = self.catalogue[system].settings.get("encoders", [])
            files |= set(map(inputs.pretrained_folder, encoders))
        for pivot in PIVOTS:
            files |= set(inputs.translation(config, olid, pivot)["models"])
        if config.vectors != "encoder":
            files.add(inputs.vectors_file(config))
        return sorted(files)
