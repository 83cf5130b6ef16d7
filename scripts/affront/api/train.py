"""`affront.train`."""

import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from unittest.mock import patch

import pandas as pd
from filelock import FileLock, Timeout

from affront.api.trials import Progress, Trials
from affront.errors import AffrontError
from affront.models.classes import TRAINED_BY
from affront.report.training import DOCUMENTS, PAGE, TrainingReport
from affront.report.training_comparisons import Requests
from affront.scorer import Scorer
from affront.training import installing
from affront.training.labelled_posts import read_labelled
from affront.training.recommendation import Candidate, check_target, recommend
from affront.training.user_files import Data
from affront.workflow.config import check_options, validated, with_defaults
from affront.workflow.plan import Plan
from affront.workflow.schema import TrainingOptions


@dataclass(frozen=True)
class TrainedModel:
    folder: Path
    system: str
    recommended: bool  # False if it did no better than chance
    findings: tuple[str, ...]
    comparison: pd.DataFrame = field(repr=False)  # as in summary.tsv
    test: pd.DataFrame = field(repr=False)  # each system's figures on the test set, if there is one
    trust: tuple[str, ...] = ()  # the class of your own that it needs

    @property
    def report(self) -> Path:
        return self.folder / PAGE

    def scorer(self) -> Scorer:
        return Scorer.load(self.folder, trust=self.trust)

    def __fspath__(self) -> str:
        return str(self.folder)


def train(
    data: Data,
    label: str | Sequence[str],
    out: str | os.PathLike[str],
    *,
    text: str | None = None,
    positive: object = None,
    min_recall: float | None = None,
    min_precision: float | None = None,
    review_share: float | None = None,
    group: str | None = None,
    folds: int = 5,
    test: Data | None = None,
    split: str | None = None,
    systems: str | Sequence[str] | None = None,
    encoder: str | os.PathLike[str] | None = None,
    config: str | os.PathLike[str] | Mapping[str, Any] | None = None,
    force: bool = False,
    sheet: str | None = None,
    encoding: str | None = None,
    header: bool | None = None,
    progress: Progress = lambda done, total: None,
) -> TrainedModel:
    """Compare systems on labelled posts, choose one and its thresholds, and save it in `out`.

    `data` and `test` are a file or a DataFrame, or a list of them. `label` and `positive` are one
    value or a list. `config` is a file or a dict with keys of the workflow's config. The other
    arguments are the options of `affront train`.
    """
    if isinstance(systems, str):
        systems = [name.strip() for name in systems.split(",")]
    given = {"label": label, "text": text, "positive": positive, "group": group, "split": split}
    given |= {
        "min_recall": min_recall,
        "min_precision": min_precision,
        "review_share": review_share,
    }
    given |= {"systems": systems, "encoder": encoder and os.fspath(encoder), "folds": folds}
    given |= {"sheet": sheet, "encoding": encoding, "header": header}
    options: TrainingOptions = validated(TrainingOptions, given)
    plan = Plan(with_defaults(config) | {"datasets": {}})
    check_options(options, plan.catalogue)

    folder, target = Path(out).expanduser().resolve(), options.target
    ours = installing.replaceable_files(folder, force)
    for name in DOCUMENTS:
        installing.check_free(folder / name, ours)
    posts = read_labelled(data, options.layout(plan.catalogue), test)
    check_target(target, posts.facts.heads)

    work = folder.with_name(f".{folder.name}.work")
    trials = Trials(plan, plan.own_dataset("posts", options.encoder), options.systems, posts, work)
    device = {} if plan.config.device == "auto" else {"AFFRONT_DEVICE": plan.config.device}
    with working_in(work, folder), patch.dict(os.environ, device):
        tables = trials.run(progress)
        candidates = [
            Candidate(trials.model(name), tables[name], posts, target) for name in options.systems
        ]
        requests = Requests(plan.config.compare_with, plan.config.comparisons)
        report = TrainingReport(posts, recommend(candidates, target), target, requests)
        report.write_model(work / "chosen")
        installing.install(work / "chosen", folder, force)
    model = report.chosen.manifest.recipe.model
    return TrainedModel(
        folder,
        report.chosen.system,
        report.choice.is_recommended,
        report.lines,
        report.tables["comparison"],
        report.tables["test"],
        trust=() if model in TRAINED_BY else (model,),
    )


@contextmanager
def working_in(work: Path, out: Path) -> Iterator[None]:
    """One run at a time has the folder. It stays only if it holds work to carry on from."""
    work.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(work / "lock").acquire(blocking=False)
    except Timeout:
        raise AffrontError(
            f"another run is training {out}; wait, or choose another folder"
        ) from None
    finished = False
    try:
        with lock:
            yield
            finished = True
    finally:
        if finished or not any(work.glob("*/*")):
            shutil.rmtree(work, ignore_errors=True)
