"""The config's experiments: which corpora there are, and which systems meet on each."""

import re
from dataclasses import dataclass
from pathlib import PurePath

from affront.corpora.olid import OFFENCE
from affront.corpora.registry import CORPORA
from affront.errors import AffrontError, unknown
from affront.workflow.catalogue import Catalogue
from affront.workflow.schema import Config, Experiment, OwnCorpus, OwnSystem

BASELINE = "majority"
PREDICTION_FILE = re.compile(r"\.tsv(\.gz)?$", re.IGNORECASE)


@dataclass(frozen=True)
class Design:
    """An experiment, with every corpus and system by its name."""

    corpora: tuple[str, ...]
    trained_on: tuple[str, ...]  # those with a training split, each of which gets a report
    systems: tuple[str, ...]
    comparisons: tuple[tuple[str, str], ...]
    cross_test: bool


def add_inline_systems(config: Config) -> None:
    """Give each Hugging Face id, folder or prediction file in an experiment an own system."""

    def named(given: str) -> str:
        is_file = PREDICTION_FILE.search(given)
        if not (is_file or "/" in given):
            return given
        system = OwnSystem.model_validate({"predictions" if is_file else "encoder": given})
        name = short_name(PREDICTION_FILE.sub("", given))
        if config.own_systems.setdefault(name, system) != system:
            raise AffrontError(f"two systems would be called '{name}': name one in own_systems")
        return name

    for experiment in config.experiments.values():
        experiment.systems = list(map(named, experiment.systems))
        experiment.compare_with = experiment.compare_with and named(experiment.compare_with)


def short_name(path: str) -> str:
    """The last part of a path that says anything, as a name that can stand in file names."""
    parts = PurePath(re.sub(r"\{\w+\}", "", path)).parts
    names = (re.sub(r"[^A-Za-z0-9_]+", "-", part).strip("-_") for part in reversed(parts))
    return next(filter(None, names), "own")


def corpus_name(corpus: str | OwnCorpus) -> str:
    if isinstance(corpus, str):
        return corpus
    return corpus.name or short_name(corpus.file[0].name.partition(".")[0])


def own_corpora(config: Config) -> dict[str, OwnCorpus]:
    found: dict[str, OwnCorpus] = {}
    for experiment in config.experiments.values():
        for corpus in experiment.corpora:
            name = corpus_name(corpus)
            if isinstance(corpus, OwnCorpus) and found.setdefault(name, corpus) != corpus:
                raise AffrontError(f"two corpora would be called '{name}': give one a name")
    return found


def designs(config: Config, catalogue: Catalogue) -> dict[str, Design]:
    own = own_corpora(config)
    known = [*own, *(name for name, corpus in CORPORA.items() if corpus.task)]
    found = {}
    for name, experiment in config.experiments.items():
        corpora = tuple(dict.fromkeys(map(corpus_name, experiment.corpora)))
        for corpus in corpora:
            if corpus in CORPORA and corpus not in known:
                raise AffrontError(f"experiments.{name}: {corpus} has no task of its own")
            if corpus not in known:
                raise unknown(f"corpus in experiments.{name}:", corpus, known)
        trained_on = tuple(one for one in corpora if one in own or CORPORA[one].is_trainable)
        if not trained_on:
            raise AffrontError(f"experiments.{name}: add a corpus that has a training split")
        if trained_on != corpora and not experiment.cross_test:
            raise AffrontError(f"experiments.{name}: a corpus for testing needs cross_test")
        systems, comparisons = entrants(config, experiment)
        for system in systems:
            if system not in catalogue.whole:
                raise unknown(f"system in experiments.{name}:", system, catalogue.whole)
            if OFFENCE.name not in catalogue[system].tasks:
                raise AffrontError(f"experiments.{name}: {system} is not a system for task A")
        found[name] = Design(corpora, trained_on, systems, comparisons, experiment.cross_test)
    return found


def entrants(
    config: Config, experiment: Experiment
) -> tuple[tuple[str, ...], tuple[tuple[str, str], ...]]:
    """The systems and their paired tests. Whatever a system is compared with is run too."""
    rival = experiment.compare_with
    rivals = [rival] if rival else []
    systems = tuple(dict.fromkeys([BASELINE, *config.with_rivals([*experiment.systems, *rivals])]))
    return systems, tuple((one, rival) for one in systems for rival in rivals if one != rival)
