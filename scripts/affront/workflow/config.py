"""Checking the config before any job starts, and applying it to the catalogue."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from affront.errors import AffrontError, unknown
from affront.workflow import schema
from affront.workflow.catalogue import CATALOGUE, FINE_TUNED, PEERS, Adopted, System, Trained
from affront.workflow.schema import Config, OwnSystem, SystemSettings

SECTIONS: dict[str, type[BaseModel]] = {
    "translation": schema.Translation,
    "settings": SystemSettings,
    "own_systems": OwnSystem,
    "datasets": schema.OwnDataset,
}
SYSTEM_LISTS = ("systems", "beyond", "learning_curve", "jamming", "disguises", "audit")
NAMED_VECTORS = ("encoder", "fasttext-crawl")
RESERVED_DATASETS = re.compile("olid|demo|vectors|.*-emotions")


def read_config(raw: dict[str, Any]) -> tuple[Config, dict[str, System]]:
    """The checked config, and the catalogue with the user's systems and settings in it."""
    config = validated(Config, raw)
    rows = dict(CATALOGUE)
    for name, own in config.own_systems.items():
        if name in rows:
            raise AffrontError(f"own_systems: the name '{name}' is taken by a built-in system")
        rows[name] = own_row(name, own)

    named = {key: getattr(config, key) for key in SYSTEM_LISTS} | {
        "settings": list(config.settings),
        "comparisons": [name for pair in config.comparisons for name in pair],
        "compare_with": [own.compare_with for own in config.own_systems.values()],
        "datasets": [name for own in config.datasets.values() for name in own.systems or []],
    }
    for key, names in named.items():
        for name in names:
            if name is not None and name not in rows:
                raise unknown(f"system in {key}:", name, rows)
    for name, settings in config.settings.items():
        rows[name] = overridden(name, rows[name], settings)

    if config.vectors not in NAMED_VECTORS and not Path(config.vectors).is_file():
        raise unknown("value or file for vectors:", config.vectors, NAMED_VECTORS)
    for name, dataset in config.datasets.items():
        for system in dataset.systems or []:
            if system in PEERS or isinstance(rows[system], Adopted):
                raise AffrontError(f"'{system}' cannot be trained on your labels")
        if RESERVED_DATASETS.fullmatch(name):
            raise AffrontError(f"datasets: the name '{name}' is taken by a built-in data set")
        if sum(map(bool, dataset.targets().values())) > 1:
            raise AffrontError("give only one of min_recall, min_precision and review_share")
    return config, rows


def validated(section: Any, raw: dict[str, Any], *within: str) -> Any:
    try:
        return section.model_validate(raw)
    except ValidationError as error:
        problems = error.errors()
    # A misspelt key also shows up as a missing one; the misspelling is the one to report.
    problem = min(problems, key=lambda problem: problem["type"] != "extra_forbidden")
    *parents, last = path = [*within, *map(str, problem["loc"])]
    where = ".".join(path)
    if problem["type"] == "extra_forbidden":
        owner = SECTIONS[within[-1] if within else parents[0]] if parents else Config
        keys = [field.alias or name for name, field in owner.model_fields.items()]
        raise unknown(f"key in {'.'.join(parents)}:" if parents else "config key", last, keys)
    if problem["type"] == "literal_error":
        choices = re.findall("'(.*?)'", problem["ctx"]["expected"])
        raise unknown(f"value for {where}:", problem["input"], choices)
    given = "" if problem["type"] == "missing" else f" (got {problem['input']!r})"
    raise AffrontError(f"{where}: {problem['msg'].lower()}{given}")


def own_row(name: str, own: OwnSystem) -> System:
    tasks = tuple(own.tasks)
    if sum(map(bool, (own.encoder, own.model_class, own.predictions))) != 1:
        raise AffrontError(f"own_systems.{name}: give one of encoder, class and predictions")
    if own.predictions:
        for file in (own.predictions.replace("{task}", task) for task in tasks):
            if not Path(file).is_file():
                raise AffrontError(f"own_systems.{name}: there is no file {file}")
        return Adopted(tasks=tasks, file=own.predictions)
    if own.model_class:
        return Trained(model=own.model_class, view=own.view, tasks=tasks, settings=own.settings)
    row = replace(
        FINE_TUNED, tasks=tasks, settings=FINE_TUNED.settings | {"encoders": [own.encoder]}
    )
    settings = validated(SystemSettings, own.settings, "own_systems", name, "settings")
    return overridden(name, row, settings)


def overridden(name: str, row: System, settings: SystemSettings) -> System:
    changes = settings.model_dump(exclude_none=True)
    if not isinstance(row, Trained):
        raise AffrontError(
            f"settings.{name}: it is not trained; set the systems that it is made of"
        )
    valid = [key for key in (*row.settings, "paraphrases") if key in SystemSettings.model_fields]
    for key in changes.keys() - valid:
        raise unknown(f"setting of {name}:", key, valid)
    on_task = {task: special | changes for task, special in row.on_task.items()}
    return replace(row, settings=row.settings | changes, on_task=on_task)
