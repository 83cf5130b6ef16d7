"""From a run to its recipe, and to the part of its manifest that is known before training."""

from msgspec.structs import replace

from affront.corpora.assets import REVISIONS
from affront.corpora.moderation import LANGUAGES
from affront.models.manifest import Manifest, Pretrained, Recipe, Settings
from affront.training.systems import Combined, Reused
from affront.workflow.plan import Plan, Run

# A few hundred posts give too few steps for rates that were chosen for ten thousand.
DEMO_SETTINGS: dict[str, Settings] = {
    "finetune": {"learning_rate": 2e-4, "batch_size": 16},
    "recurrent": {"batch_size": 16, "epochs": 12, "patience": 12},
}
DEMO_STUDENT: Settings = {"hard_post_repeats": 1, "epochs": 1, "layers": 3}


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
    return settings


def recipe_of(plan: Plan, run: Run) -> Recipe:
    row, config = plan.catalogue[run.system], plan.config
    parents = tuple(recipe_of(plan, parent) for parent in plan.parent_runs(run))
    if isinstance(row, Combined):
        return Recipe("vote", settings=row.settings, members=parents)
    if isinstance(row, Reused):
        return replace(parents[0], settings=parents[0].settings | row.settings)

    row, settings = plan.row(run), settings_of(plan, run)
    teacher, pretraining = plan.teacher(run), plan.pretraining(run)
    vectors = config.small_encoder if config.vectors == "encoder" else config.vectors
    # These three are settings in the config, but no keywords of the model's class.
    encoders, paraphrases = settings.pop("encoders", ()), tuple(settings.pop("paraphrases", ()))
    merge_rarest_into = settings.pop("merge_rarest_into", None)
    return Recipe(
        row.model,
        row.view,
        settings,
        encoders=tuple(map(pinned, encoders)),
        vectors=pinned(vectors) if row.view == "vectors" else None,
        paraphrases=paraphrases,
        translator=config.translation.recipe() if paraphrases else None,
        share=row.share,
        merge_rarest_into=merge_rarest_into,
        validates=row.validates,
        pretrained_as=recipe_of(plan, pretraining) if pretraining else None,
        emotions=run.dataset.extra_file.name if run.dataset.extra_file else None,
        teacher=recipe_of(plan, teacher) if teacher else None,
        soft_labels=plan.catalogue.trained(teacher.system).teaches if teacher else None,
        panel=tuple(recipe_of(plan, member) for member in plan.panel(run)),
    )


def manifest_of(plan: Plan, run: Run, code: str = "") -> Manifest:
    """The heads of a user's own posts are known only once their file has been read."""
    recipe, corpus = recipe_of(plan, run), run.dataset.corpus
    moderates = bool(recipe.panel) or recipe.view == "states"  # the latter builds on the former
    return Manifest(
        system=run.system,
        dataset=run.dataset.name,
        seed=run.seed,
        recipe=recipe,
        heads=tuple(corpus.heads[task] for task in plan.tasks_learned(run)) if corpus else (),
        languages=LANGUAGES if moderates else corpus.languages if corpus else (),
        quotes="apart" if recipe.panel else "own_words",
        code=code,
    )
