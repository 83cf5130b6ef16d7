"""The `score` target's model: where it is, and what would change its scores.

This imports the scorer, and with it NumPy, so the rules import it only for that target.
"""

import os
from functools import cache, cached_property
from pathlib import Path

import msgspec

from affront.errors import unknown
from affront.files import fingerprint, sha256
from affront.models.classes import SCORED_BY, module_of
from affront.models.feedback import LEARNED, MODEL, POLICY, is_project
from affront.models.folder import MANIFEST, read_manifest
from affront.models.manifest import Recipe
from affront.policy import Policy
from affront.scorer import BUNDLED_NAMES, find_folder
from affront.training.systems import Adopted
from affront.workflow.digest import code_digest
from affront.workflow.plan import Plan
from affront.workflow.score_record import ScorerSettings, Stamp


def made_by_workflow(plan: Plan, name: str) -> str | None:
    """A data set stands for the model chosen on it, and a system for its first run on OLID.

    A path is used as it is, even in results/: asking for a report's copy of a model would rerun
    all that the report needs.
    """
    path = Path(name)
    if name in BUNDLED_NAMES or "/" in name or (path / MANIFEST).exists() or is_project(path):
        return None
    if name in plan.config.datasets:
        return f"results/reports/{name}/model"
    catalogue = plan.catalogue
    systems = [system for system in catalogue.whole if not isinstance(catalogue[system], Adopted)]
    if name in systems:
        return plan.model(plan.first_run(plan.datasets["olid"], name))
    raise unknown("model or model folder", name, [*plan.config.datasets, *systems])


@cache
def recipes_in(folder: Path, stamp: Stamp | None) -> list[Recipe]:
    """Every job asks. A new `stamp` reads the manifest again, after the workflow has retrained."""
    recipe = read_manifest(folder).recipe
    return [recipe, *recipe.members]


class ScoringModel:
    def __init__(self, plan: Plan) -> None:
        options = plan.config.score
        made = made_by_workflow(plan, options.model)
        self.settings = ScorerSettings(
            model=made or os.path.expanduser(options.model),  # noqa: PTH111 (a Path drops "./")
            threshold=options.threshold,
            policy=str(options.policy) if options.policy else None,
            trust=options.trust,
        )
        # As an input, the model is trained first if need be, and Snakemake sees when it changes.
        self.inputs = [made] if made else []
        self.given = Path(made) if made else find_folder(self.settings.model)
        self.is_project = is_project(self.given)
        self.folder = self.given / MODEL if self.is_project else self.given

    def recipes(self) -> list[Recipe]:
        """The model's own and its members'. The list is empty while the model awaits training."""
        manifest = self.folder / MANIFEST
        if self.inputs and not manifest.exists():
            return []
        return recipes_in(self.folder, Stamp.of(manifest) if self.inputs else None)

    @cached_property
    def policy(self) -> Policy:
        file = self.settings.policy or (self.given / POLICY if self.is_project else None)
        return Policy.read(file) if file else Policy()

    @cached_property
    def digest(self) -> str:
        """Of contents, not paths: moving a model or commenting on a policy rescores nothing."""
        recipes = [] if self.inputs else self.recipes()
        files = [] if self.inputs else [self.folder / MANIFEST, self.given / LEARNED]
        modules = [module_of(recipe.model, SCORED_BY) for recipe in recipes]
        return fingerprint(
            {
                "model": self.inputs or [sha256(file) for file in files if file.exists()],
                "code": code_digest("affront.workflow.steps.score", *modules),
                "policy": msgspec.to_builtins(self.policy),
                "threshold": self.settings.threshold,
            }
        )
