"""Running each system on a user's labelled posts, in this process."""

from collections.abc import Callable, Sequence
from pathlib import Path

from msgspec.structs import replace
from threadpoolctl import threadpool_limits

from affront.api.materials import Materials
from affront.errors import complete_install
from affront.models.building import find_class
from affront.models.classes import TRAINED_BY, module_of
from affront.models.manifest import Recipe
from affront.models.views import open_view
from affront.provenance import commit, job_threads
from affront.training.combining import combine
from affront.training.cross_validation import Tables, cross_validate, with_paraphrases
from affront.training.fitting import Viewed
from affront.training.labelled_posts import LabelledPosts
from affront.workflow.datasets import Dataset
from affront.workflow.digest import code_digest
from affront.workflow.plan import Plan, Run
from affront.workflow.recipes import manifest_of, recipe_of

Progress = Callable[[int, int], None]  # takes the number of models trained, and of all


class Trials:
    """Each system's models and checkpoints are kept in `folder`."""

    def __init__(
        self,
        plan: Plan,
        dataset: Dataset,
        systems: Sequence[str],
        data: LabelledPosts,
        folder: Path,
    ) -> None:
        self.plan, self.dataset, self.data, self.folder = plan, dataset, data, folder
        self.materials = Materials(plan, folder / "materials")
        self.views: dict[tuple[str, tuple[str, ...]], Viewed] = {}
        self.recipes: dict[Run, Recipe] = {}  # a vote comes after its members
        for system in systems:
            self.add(plan.first_run(dataset, system))

    def add(self, run: Run) -> None:
        recipe = recipe_of(self.plan, run)
        find_class(recipe.model)  # a lacking library is named before anything is trained
        if recipe.view == "vectors":
            with complete_install(run.system):
                import transformers  # noqa: F401
        for member in self.plan.parent_runs(run) if recipe.members else ():
            self.add(member)
        self.recipes[run] = recipe

    def model(self, system: str) -> Path:
        return self.folder / "systems" / system / "model"

    def run(self, progress: Progress) -> dict[str, Tables]:
        """Each system's predictions."""
        trained = sum(not recipe.members for recipe in self.recipes.values())
        total = trained * (1 + self.data.posts["fold"].max())
        steps = iter(range(1, total + 1))
        progress(0, total)
        tables: dict[str, Tables] = {}
        for run, recipe in self.recipes.items():
            code = commit() if recipe.model in TRAINED_BY else code_digest(module_of(recipe.model))
            manifest, out = manifest_of(self.plan, run, code), self.model(run.system)
            if recipe.members:
                members = self.plan.catalogue.parents(run.system)
                manifest = replace(manifest, heads=self.data.facts.heads)
                models, ballots = [*map(self.model, members)], [tables[name] for name in members]
                tables[run.system] = combine(manifest, models, ballots, out)
                continue
            with complete_install(run.system):
                files = self.materials.of(run)
                viewed = self.viewed(recipe, files["view"])
            # A light system's matrices are too small to share out, so its folds run side by side.
            # A user's own class may not be safe in threads.
            row = self.plan.catalogue.trained(run.system)
            is_light = row.cost == "light" and row.model in TRAINED_BY
            with threadpool_limits(1 if is_light else None, "blas"):
                tables[run.system] = cross_validate(
                    manifest,
                    self.data,
                    viewed,
                    files,
                    out,
                    advance=lambda: progress(next(steps), total),
                    threads=job_threads() if is_light else 1,
                )
        return tables

    def viewed(self, recipe: Recipe, files: Sequence[Path]) -> Viewed:
        """Systems that take the posts in one form share it."""
        if (key := (recipe.view, recipe.paraphrases)) not in self.views:
            train = self.data.posts[self.data.of("train")]
            more = [
                self.materials.paraphrases(self.dataset, train, pivot)
                for pivot in recipe.paraphrases
            ]
            rows = with_paraphrases(self.data, more)
            self.views[key] = Viewed(rows, open_view(recipe.view, *files)(list(rows["text"])))
        return self.views[key]
