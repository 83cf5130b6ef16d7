"""The jobs that make and measure the default model, beside those that any system has."""

from pathlib import Path
from typing import Any

from affront.corpora.english import JIGSAW
from affront.corpora.registry import CORPORA
from affront.models.manifest import Settings
from affront.workflow.catalogue import MODERATOR
from affront.workflow.datasets import Dataset
from affront.workflow.inputs import materials
from affront.workflow.plan import Plan, Run
from affront.workflow.recipes import recipe_of
from affront.workflow.reports import LEFT_AS_IT_IS
from affront.workflow.targets import Targets

AFTER_TUNING = ("blend", "pretrained_share")  # so a change to these tunes nothing again
PEER_POSTS = 500  # of each corpus and language: toxic-bert would take half an hour over all


def student_inputs(plan: Plan, run: Run) -> dict[str, Any]:
    files = materials(plan, run)
    return {"encoder": files["encoders"][0], "posts": files["corpora"][0], "labels": files["panel"]}


def student_settings(plan: Plan, run: Run) -> Settings:
    settings = recipe_of(plan, run).settings
    return {key: value for key, value in settings.items() if key not in AFTER_TUNING}


def posts_to_score(system: str) -> int | None:
    return None if system == MODERATOR else PEER_POSTS


def compared(plan: Plan, dataset: Dataset) -> list[Run]:
    run = plan.first_run(dataset, MODERATOR)
    return [run, *plan.panel(run)]


def trained_on(plan: Plan, dataset: Dataset) -> dict[str, list[str]]:
    """Of the corpora with a test split, those whose training split each system learned from."""
    run, *teachers = compared(plan, dataset)
    left_out = student_settings(plan, run)["left_out"]
    own = [name for name in dataset.moderation_files if CORPORA[name].is_trainable]
    # compact-olid was taught by joint, which holds toxic-bert, but it saw none of Jigsaw's posts.
    theirs = {"compact-olid": ["olid"], "toxic-bert": [JIGSAW.name]}
    return {run.system: [name for name in own if name not in left_out]} | {
        teacher.system: theirs[teacher.system] for teacher in teachers
    }


def report_inputs(targets: Targets, dataset: Dataset) -> dict[str, Any]:
    if MODERATOR not in targets.systems(dataset):
        return LEFT_AS_IT_IS
    folders = map(targets.plan.training_folder, compared(targets.plan, dataset))
    return {
        "predictions": [f"{folder}/corpora-scores.tsv.gz" for folder in folders],
        "posts": dataset.part("corpora-eval"),
    }


def to_publish() -> list[str]:
    is_made = Path("results/reports/olid/moderation").exists()
    return ["results/published/moderation"] if is_made else []
