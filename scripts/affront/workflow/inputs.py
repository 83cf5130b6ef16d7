"""The files that each run's jobs read."""

from pathlib import Path
from typing import Any

from affront.corpora import assets
from affront.errors import AffrontError
from affront.papers.ltl_ude.systems import ROUND_TRIPS
from affront.training.translation.settings import Translation
from affront.workflow.datasets import DOWNLOADS, Dataset
from affront.workflow.plan import Plan, Run
from affront.workflow.recipes import recipe_of, vectors_of
from affront.workflow.schema import Config

BUNDLED_MODEL = str(assets.PACKAGE / "bundled/compact")
CONVERTED_VECTORS = "results/data/vectors"
CORPORA_PARTS = ("corpora-train", "corpora-eval")

Files = dict[str, list[str]]


def pretrained_folder(model: str) -> str:
    return model if Path(model).is_dir() else f"{DOWNLOADS}/models/{model}"


def vectors_folder(config: Config, dataset: Dataset) -> str:
    derived = config.vectors == "encoder"
    return pretrained_folder(vectors_of(config, dataset)) if derived else CONVERTED_VECTORS


def vectors_file(config: Config) -> str:
    is_papers = config.vectors == "fasttext-crawl"
    return f"{DOWNLOADS}/{assets.FASTTEXT}" if is_papers else config.vectors


def check_translatable(settings: Translation, dataset: Dataset) -> None:
    if settings.backend == "published" and not dataset.is_olid:
        raise AffrontError(
            "published round trips exist for OLID only; for other posts, set "
            "translation.backend to local or deep-translator"
        )


def translation(config: Config, dataset: Dataset, pivot: str) -> Files:
    check_translatable(settings := config.translation, dataset)
    return {
        "published": dataset.files(ROUND_TRIPS[pivot]) if settings.backend == "published" else [],
        "models": list(map(pretrained_folder, settings.models(pivot))),
    }


def materials(plan: Plan, run: Run) -> Files:
    """What training reads beside the posts."""
    recipe, row = recipe_of(plan, run), plan.row(run)
    pretraining, teacher = plan.pretraining(run), plan.teacher(run)
    view_files = {"vectors": [vectors_folder(plan.config, run.dataset)], "states": [BUNDLED_MODEL]}
    shipped = [BUNDLED_MODEL] if recipe.model == "shipped" else []
    return {
        "view": view_files.get(recipe.view, []),
        "encoders": [pretrained_folder(encoder.name) for encoder in recipe.encoders],
        "lexicons": run.dataset.files(row.lexicons) if row.lexicons else [],
        "source": [plan.model(pretraining)] if pretraining else shipped,
        "soft_labels": [f"{plan.training_folder(teacher)}/soft-labels.parquet"] if teacher else [],
        "student": [f"{plan.training_folder(run)}/student/encoder"] if recipe.panel else [],
        "corpora": [run.dataset.part(name) for name in CORPORA_PARTS if recipe.panel],
        "panel": [f"{plan.training_folder(one)}/corpora-labels.parquet" for one in plan.panel(run)],
    }


def paraphrase_parts(plan: Plan, run: Run) -> list[str]:
    return [f"paraphrases-{pivot}" for pivot in recipe_of(plan, run).paraphrases]


def training(plan: Plan, run: Run) -> Files:
    row, dataset = plan.row(run), run.dataset
    parts = ["train", *paraphrase_parts(plan, run)]
    dev = ["eval"] if row.validates or row.multitask else []
    if row.trains_on_dev:
        parts, dev = [*parts, "eval"], []
    return materials(plan, run) | {
        "posts": [dataset.part(name) for name in parts],
        "views": [dataset.part(name, row.view) for name in parts],
        "dev": [dataset.part(name) for name in dev],
        "dev_views": [dataset.part(name, row.view) for name in dev],
    }


def scored_parts(plan: Plan, dataset: Dataset, task: str, system: str) -> list[str]:
    """The parts that a system is evaluated on. All but `eval` are for a head that flags."""
    config = plan.config
    lists = {"noise": config.jamming, "disguises": config.disguises, "audit": config.audit}
    if not dataset.heads[task].positive:
        return ["eval"]
    extras = (name for name, systems in lists.items() if dataset.is_olid and system in systems)
    return ["eval", *extras, *(["others"] if plan.tested_on(dataset, system) else [])]


def predicted_parts(plan: Plan, run: Run) -> list[str]:
    """Those, and the parts that the votes which it is a member of are evaluated on."""
    systems = run.system, *plan.catalogue.votes_with(run.system)
    parts = (scored_parts(plan, run.dataset, run.task, system) for system in systems)
    return list(dict.fromkeys(name for names in parts for name in names))


def prediction(plan: Plan, run: Run) -> dict[str, Any]:
    parts, view = predicted_parts(plan, run), plan.row(run).view
    return {
        "model": plan.model(run),
        "posts": [run.dataset.part(name) for name in parts],
        "views": [run.dataset.part(name, view) for name in parts],
    }


def outputs_of(plan: Plan, runs: list[Run]) -> Files:
    return {
        "models": [plan.model(run) for run in runs],
        "predictions": [run.predictions for run in runs],
    }
