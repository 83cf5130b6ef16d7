"""From a run to its recipe, and to the part of its manifest that is known before training."""

from msgspec.structs import replace

from affront.corpora.assets import REVISIONS
from affront.corpora.moderation import LANGUAGES
from affront.corpora.olid import OFFENCE
from affront.models.manifest import Manifest, Pretrained, Recipe, Settings
from affront.training.systems import Adopted, Combined, Reused
from affront.workflow.datasets import Dataset
from affront.workflow.plan import Plan, Run
from affront.workflow.schema import Config

# A few hundred posts give too few steps for rates that were chosen for ten thousand.
DEMO_SETTINGS: dict[str, Settings] = {
    "finetune": {"learning_rate": 2e-4, "batch_size": 16},
    "recurrent": {"batch_size": 16, "epochs": 12, "patience": 12},
}
DEMO_STUDENT: Settings = {"hard_post_repeats": 1, "epochs": 1, "layers": 3}
# The synthetic posts are English, and labelled as OLID would label them.
OFF_OLID: Settings = {"lessons": False}
FIXED_LABELS = ("shipped", "toxic_bert", "profanity_check")


def pinned(name: str) -> Pretrained:
    return Pretrained(name, REVISIONS.get(name))


def settings_of(plan: Plan, run: Run) -> Settings:
    row = plan.row(run)
    settings = row.settings | row.on_task.get(run.task, {})
    if run.dataset.is_sample:
        demo = DEMO_SETTINGS.get(row.cost, {}) | (DEMO_STUDENT if row.panel else {})
        settings |= {key: demo[key] for key in demo.keys() & settings.keys() - row.set_by_user}
    if run.dataset.encoder and "encoders" in settings:
        settings["encoders"] = [run.dataset.encoder]
    if run.dataset.heads and not run.dataset.is_olid:
        settings |= {
            key: OFF_OLID[key] for key in OFF_OLID.keys() & settings.keys() - row.set_by_user
        }
    return settings


def vectors_of(config: Config, dataset: Dataset) -> str:
    """An encoder's name, or that of a file of word vectors."""
    if config.vectors != "encoder":
        return config.vectors
    is_english = dataset.languages == ("en",) or not dataset.heads
    return config.small_encoder if is_english else config.multilingual_encoder


def recipe_of(plan: Plan, run: Run) -> Recipe:
    row, config = plan.catalogue[run.system], plan.config
    parents = tuple(recipe_of(plan, parent) for parent in plan.parent_runs(run))
    if isinstance(row, Combined):
        return Recipe(row.model, settings=row.settings, members=parents)
    if isinstance(row, Reused):
        return replace(parents[0], settings=parents[0].settings | row.settings)

    row, settings = plan.row(run), settings_of(plan, run)
    teacher, pretraining = plan.teacher(run), plan.pretraining(run)
    # These three are settings in the config, but no keywords of the model's class.
    encoders, paraphrases = settings.pop("encoders", ()), tuple(settings.pop("paraphrases", ()))
    merge_rarest_into = settings.pop("merge_rarest_into", None)
    return Recipe(
        row.model,
        row.view,
        settings,
        encoders=tuple(map(pinned, encoders)),
        vectors=pinned(vectors_of(config, run.dataset)) if row.view == "vectors" else None,
        paraphrases=paraphrases,
        translator=config.translation.recipe() if paraphrases else None,
        share=row.share,
        merge_rarest_into=merge_rarest_into,
        validates=row.validates,
        trains_on_dev=row.trains_on_dev,
        pretrained_as=recipe_of(plan, pretraining) if pretraining else None,
        emotions=run.dataset.extra_file.name if run.dataset.extra_file else None,
        teacher=recipe_of(plan, teacher) if teacher else None,
        soft_labels=plan.catalogue.trained(teacher.system).teaches if teacher else None,
        panel=tuple(recipe_of(plan, member) for member in plan.panel(run)),
    )


def other_data(plan: Plan, run: Run) -> str:
    """The labelled data that a run learned from, besides its own corpus."""
    if parents := plan.parent_runs(run):
        learned = [other_data(plan, parent) for parent in parents]
    else:
        teacher = plan.teacher(run)
        learned = [plan.row(run).other_data, other_data(plan, teacher) if teacher else ""]
    return "; ".join(dict.fromkeys(filter(None, learned)))


def needs_two_classes(plan: Plan, dataset: Dataset) -> bool:
    """Whether any of its systems can only tell OFF from NOT."""
    systems = [name for design in plan.designs_on(dataset).values() for name in design.systems]
    runs = (Run(dataset, OFFENCE.name, name, 1) for name in systems)
    recipes = (
        recipe_of(plan, run) for run in runs if not isinstance(plan.catalogue[run.system], Adopted)
    )
    return any(part.model in FIXED_LABELS for recipe in recipes for part in recipe.with_parts())


def manifest_of(plan: Plan, run: Run, code: str = "") -> Manifest:
    recipe, heads = recipe_of(plan, run), run.dataset.heads
    moderates = recipe.panel or recipe.view == "states" or recipe.model == "shipped"
    return Manifest(
        system=run.system,
        dataset=run.dataset.name,
        seed=run.seed,
        recipe=recipe,
        heads=tuple(heads[task] for task in plan.tasks_learned(run)) if heads else (),
        languages=LANGUAGES if moderates else run.dataset.languages,
        quotes="apart" if recipe.panel else "own_words",
        code=code,
    )
