"""Checking the config before any job starts, and applying it to the catalogue."""

import re
from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from affront.errors import AffrontError, unknown
from affront.papers.ltl_ude.systems import FINE_TUNED
from affront.training.systems import Adopted, System, Trained
from affront.workflow import DEFAULT_CONFIG, schema
from affront.workflow.catalogue import BUILT_IN, PEERS, Catalogue
from affront.workflow.experiments import add_inline_systems
from affront.workflow.schema import Config, OwnSystem, SystemSettings
from affront.workflow.score_folder import ScoreOptions

SECTIONS: dict[str, type[BaseModel]] = {
    "translation": schema.Translation,
    "settings": SystemSettings,
    "own_systems": OwnSystem,
    "experiments": schema.Experiment,
    "datasets": schema.OwnDataset,
    "score": ScoreOptions,
}
SYSTEM_LISTS = ("systems", "beyond", "learning_curve", "jamming", "disguises", "audit")
NAMED_VECTORS = ("encoder", "fasttext-crawl")


def with_defaults(changes: str | PathLike[str] | Mapping[str, Any] | None) -> dict[str, Any]:
    """config.yaml with a user's file or dict laid over it, as Snakemake does for the workflow."""
    import yaml

    if isinstance(changes, str | PathLike):
        try:
            changes = yaml.safe_load(Path(changes).read_bytes())
        except yaml.YAMLError as error:
            raise AffrontError(f"{changes} is not valid YAML: {error}") from error
    if not isinstance(changes, Mapping | None):
        raise AffrontError("a config has keys and values, as `affront config` shows")
    return merged(yaml.safe_load(DEFAULT_CONFIG.read_bytes()), changes or {})


def merged(old: Any, new: Any) -> Any:
    if not (isinstance(old, Mapping) and isinstance(new, Mapping)):
        return new
    return {**old, **{key: merged(old.get(key), value) for key, value in new.items()}}


def read_config(raw: dict[str, Any]) -> tuple[Config, Catalogue]:
    """The checked config, and the catalogue with the user's systems and settings in it."""
    config = validated(Config, raw)
    add_inline_systems(config)
    rows = dict(BUILT_IN)
    for name, own in config.own_systems.items():
        if name in rows:
            raise AffrontError(f"own_systems: the name '{name}' is taken by a built-in system")
        rows[name] = own_row(name, own)

    named = {key: getattr(config, key) for key in SYSTEM_LISTS} | {
        "settings": list(config.settings),
        "comparisons": [name for pair in config.comparisons for name in pair],
        "compare_with": [own.compare_with for own in config.own_systems.values()],
    }
    for key, names in named.items():
        for name in names:
            if name is not None and name not in rows:
                raise unknown(f"system in {key}:", name, rows)
    for name, settings in config.settings.items():
        rows[name] = overridden(name, rows[name], settings)

    if config.vectors not in NAMED_VECTORS and not Path(config.vectors).is_file():
        raise unknown("value or file for vectors:", config.vectors, NAMED_VECTORS)
    catalogue = Catalogue(rows)
    for dataset in config.datasets.values():
        check_options(dataset, catalogue)
    return config, catalogue


def check_options(options: schema.TrainingOptions, catalogue: Catalogue) -> None:
    for system in options.systems:
        if system not in catalogue.whole:
            raise unknown("system", system, catalogue.whole)
        if system in PEERS or isinstance(catalogue[system], Adopted):
            raise AffrontError(f"'{system}' cannot be trained on your labels")


def validated(section: Any, raw: dict[str, Any], *within: str) -> Any:
    try:
        return section.model_validate(raw)
    except ValidationError as error:
        problems = error.errors()
    # A misspelt key also shows up as a missing one; the misspelling is the one to report.
    problem = min(problems, key=lambda problem: problem["type"] != "extra_forbidden")
    *parents, last = path = [*within, *map(str, problem["loc"])]
    if is_corpus := path[:1] + path[2:3] == ["experiments", "corpora"] and len(path) > 4:
        del path[4], parents[4:5]  # pydantic's tag for the kind of corpus
    where = ".".join(path)
    if problem["type"] == "extra_forbidden":
        owner = SECTIONS[within[-1] if within else parents[0]] if parents else Config
        owner = schema.OwnCorpus if is_corpus else owner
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
    return replace(
        row,
        settings=row.settings | changes,
        on_task=on_task,
        set_by_user=row.set_by_user | set(changes),
    )
