"""From the config to each run's seeds, settings and input files."""

import re
from dataclasses import dataclass, replace
from typing import Any

from affront.errors import unknown
from affront.models.folder import MODULES
from affront.workflow import sources
from affront.workflow.catalogue import Adopted, Combined, Reused, Settings, System, Trained
from affront.workflow.config import read_config
from affront.workflow.sources import family, part

CURVE_POINT = re.compile(r"(.+)-([1-9]0)pct")  # svm-30pct is svm on 30% of the training rows
WORKFLOW_SETTINGS = ("encoders", "paraphrases", "merge_rarest_into")  # no model sees these
OWN_TASK = "label"
# A few hundred posts give too few steps for rates that were chosen for ten thousand.
DEMO_SETTINGS: dict[str, Settings] = {
    "finetune": {"learning_rate": 2e-4, "batch_size": 16},
    "recurrent": {"batch_size": 16, "epochs": 12, "patience": 12},
}


@dataclass(frozen=True)
class Run:
    dataset: str
    task: str
    system: str
    seed: int

    @property
    def folder(self) -> str:
        return f"results/runs/{self.dataset}/{self.task}/{self.system}/seed{self.seed}"

    @property
    def predictions(self) -> str:
        return f"{self.folder}/predictions.tsv"


class Plan:
    def __init__(self, raw_config: dict[str, Any]) -> None:
        self.config, self.rows = read_config(raw_config)

    def row(self, system: str) -> System:
        name = base_name(system)
        if name not in self.rows:
            raise unknown("system", name, self.rows)
        return self.rows[name]

    def trained(self, system: str) -> Trained:
        """The row whose weights a system predicts with."""
        row = self.row(system)
        if isinstance(row, Reused):
            return self.trained(row.source)
        assert isinstance(row, Trained)
        return row

    def pattern(self, *kinds: type[System]) -> str:
        """A wildcard constraint for the systems of these kinds."""
        names = [re.escape(name) for name, row in self.rows.items() if isinstance(row, kinds)]
        return f"(?:{'|'.join(names) or '(?!)'})(?:-[1-9]0pct)?"

    def is_own(self, dataset: str) -> bool:
        return family(dataset) in self.config.datasets

    def parents(self, system: str) -> list[str]:
        row, share = self.row(system), system.removeprefix(base_name(system))
        names = [row.source] if isinstance(row, Reused) else getattr(row, "members", [])
        return [name + share for name in names]

    def seeds(self, dataset: str, system: str) -> list[int]:
        row = self.row(system)
        if parents := self.parents(system):
            return max((self.seeds(dataset, parent) for parent in parents), key=len)
        if not isinstance(row, Trained) or row.seeds == "one":
            return [1]
        seeds: list[int] = list(dict.fromkeys(getattr(self.config, row.seeds)))
        return seeds if dataset == "olid" and system == base_name(system) else seeds[:1]

    def runs(self, dataset: str, task: str, system: str) -> list[Run]:
        return [Run(dataset, task, system, seed) for seed in self.seeds(dataset, system)]

    def parent_runs(self, run: Run) -> list[Run]:
        """A parent with fewer seeds than its child serves several of them."""
        runs = []
        for parent in self.parents(run.system):
            seeds = self.seeds(run.dataset, parent)
            runs.append(
                replace(run, system=parent, seed=run.seed if run.seed in seeds else seeds[0])
            )
        return runs

    def tasks_learned(self, run: Run) -> list[str]:
        row = self.row(run.system)
        several = isinstance(row, Trained) and row.multitask and not self.is_own(run.dataset)
        return list(row.tasks) if several else [run.task]

    def training_folder(self, run: Run) -> str:
        """A model of several tasks is trained once, under the task "abc"."""
        return replace(run, task="".join(self.tasks_learned(run))).folder

    def model(self, run: Run) -> str:
        return f"{self.training_folder(run)}/model"

    def settings(self, run: Run) -> Settings:
        row = self.trained(run.system)
        settings = row.settings | row.on_task.get(run.task, {})
        encoder = None
        if family(run.dataset) == "demo":
            encoder = self.config.small_encoder
            chosen = self.config.settings.get(base_name(run.system))
            kept = chosen.model_fields_set if chosen else set()
            demo = DEMO_SETTINGS.get(row.cost, {})
            settings |= {key: demo[key] for key in demo.keys() & settings.keys() - kept}
        elif self.is_own(run.dataset):
            encoder = self.config.datasets[family(run.dataset)].encoder
        return settings | ({"encoders": [encoder]} if encoder and "encoders" in settings else {})

    def helper(self, run: Run, role: str) -> Run | None:
        """The run that gives this one its first weights ("pretrained_as") or soft labels."""
        name = getattr(self.trained(run.system), role)
        if name is None or (role == "teacher" and self.is_own(run.dataset)):
            return None
        dataset = run.dataset
        if role == "pretrained_as":
            dataset = "demo-emotions" if dataset == "demo" else "olid-emotions"
        return self.runs(dataset, self.row(name).tasks[0], name)[0]

    def recipe(self, run: Run) -> Settings:
        """Every choice that a result depends on, those of the runs that it builds on included."""
        row = self.row(run.system)
        parents = [self.recipe(parent) for parent in self.parent_runs(run)]
        if isinstance(row, Adopted):
            return {"predictions": row.file}
        if isinstance(row, Combined):
            return {"model": "vote", "view": "text", "settings": row.settings, "members": parents}
        if isinstance(row, Reused):
            return parents[0] | {"settings": parents[0]["settings"] | row.settings}

        row, settings, config = self.trained(run.system), self.settings(run), self.config
        recipe: Settings = {key: settings.pop(key) for key in WORKFLOW_SETTINGS if key in settings}
        recipe |= {"model": row.model, "view": row.view, "settings": settings}
        if "encoders" in recipe:
            recipe["encoders"] = [sources.pinned(model) for model in recipe["encoders"]]
        if recipe.get("paraphrases"):
            recipe["translator"] = sources.translator(config)
        if row.view == "vectors":
            derived = config.vectors == "encoder"
            recipe["vectors"] = sources.pinned(config.small_encoder) if derived else config.vectors
        if point := CURVE_POINT.fullmatch(run.system):
            recipe["share"] = int(point[2]) / 100
        if row.validates:
            recipe["validates"] = True
        if run.dataset == "olid-emotions" and config.emotions:
            recipe["emotions"] = config.emotions.name
        for role in ("pretrained_as", "teacher"):
            if helper := self.helper(run, role):
                recipe[role] = self.recipe(helper)
                if teaches := self.trained(helper.system).teaches:
                    recipe["soft_labels"] = teaches
        return recipe

    def description(self, run: Run) -> Settings:
        """The settings of a job that makes a model folder, and the start of its manifest."""
        identity = {"dataset": run.dataset, "system": run.system, "seed": run.seed}
        return identity | {"tasks": self.tasks_learned(run), "recipe": self.recipe(run)}

    def model_module(self, system: str) -> str:
        module, _, class_name = self.trained(system).model.partition(":")
        return module if class_name else MODULES[module]

    def training_inputs(self, run: Run) -> dict[str, list[str]]:
        row, settings, dataset = self.trained(run.system), self.settings(run), run.dataset
        parts = ["train", *(f"paraphrases-{pivot}" for pivot in settings.get("paraphrases", []))]
        dev = ["eval"] if (row.validates or row.multitask) and not self.is_own(dataset) else []
        source, teacher = self.helper(run, "pretrained_as"), self.helper(run, "teacher")
        bundled = [sources.BUNDLED_MODEL] if row.view == "states" else []
        return {
            "posts": [part(dataset, name) for name in parts],
            "views": [part(dataset, name, row.view) for name in parts],
            "dev": [part(dataset, name) for name in dev],
            "dev_views": [part(dataset, name, row.view) for name in dev],
            "vectors": [sources.vectors_folder(self.config)] if row.view == "vectors" else [],
            "encoders": [sources.pretrained_folder(name) for name in settings.get("encoders", [])],
            "lexicons": sources.source_files(dataset, "lexicons") if row.lexicons else [],
            "source": [self.model(source)] if source else bundled,
            "soft_labels": [f"{self.training_folder(teacher)}/soft-labels.parquet"]
            if teacher
            else [],
        }

    def scored_parts(self, dataset: str, task: str, system: str) -> list[str]:
        """The parts that a system is evaluated on."""
        lists = {
            "noise": self.config.jamming,
            "disguises": self.config.disguises,
            "audit": self.config.audit,
        }
        extra = [name for name, systems in lists.items() if system in systems]
        return ["eval", *(extra if task == "a" and not self.is_own(dataset) else [])]

    def predicted_parts(self, run: Run) -> list[str]:
        """Those, and the parts that the votes which it is a member of are evaluated on."""
        votes = [
            name for name, row in self.rows.items() if run.system in getattr(row, "members", ())
        ]
        parts = (self.scored_parts(run.dataset, run.task, name) for name in (run.system, *votes))
        return list(dict.fromkeys(name for names in parts for name in names))

    def prediction_inputs(self, run: Run) -> dict[str, Any]:
        parts, view = self.predicted_parts(run), self.trained(run.system).view
        return {
            "model": self.model(run),
            "posts": [part(run.dataset, name) for name in parts],
            "views": [part(run.dataset, name, view) for name in parts],
        }

    def combination_inputs(self, run: Run) -> dict[str, Any]:
        members = self.parent_runs(run)
        return {
            "train": part(run.dataset, "train"),
            "posts": [part(run.dataset, name) for name in self.predicted_parts(run)],
            "models": [self.model(member) for member in members],
            "predictions": [member.predictions for member in members],
        }

    def cost(self, system: str) -> set[str]:
        """The costs of all the training that a system needs."""
        row = self.row(system)
        own = {row.cost} if isinstance(row, Trained) else set()
        teacher = [row.teacher] if isinstance(row, Trained) and row.teacher else []
        return own.union(*(self.cost(name) for name in self.parents(system) + teacher))


def base_name(system: str) -> str:
    point = CURVE_POINT.fullmatch(system)
    return point[1] if point else system
