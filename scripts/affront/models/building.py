"""Making the model that a recipe names."""

import sys
from collections.abc import Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from affront.errors import AffrontError, complete_install
from affront.heads import Head
from affront.models.base import Model, MultiHead
from affront.models.classes import TRAINED_BY
from affront.models.manifest import Recipe
from affront.models.per_head import PerHead


def find_class(model: str, classes: dict[str, str] = TRAINED_BY) -> Any:
    if model in classes:
        with complete_install(f"a {model} model"):
            return resolve_name(classes[model])
    # Python looks in the current folder for `python -m`, but not for an installed command.
    sys.path.insert(0, here := str(Path.cwd()))
    try:
        found = resolve_name(model)
    except (ImportError, AttributeError, ValueError) as error:
        raise AffrontError(f"cannot import the model class '{model}': {error}") from error
    finally:
        sys.path.remove(here)
    if here not in sys.path:
        sys.path.append(here)  # for what the class imports later
    if not (isinstance(found, type) and issubclass(found, Model)):
        raise AffrontError(f"'{model}' is not a subclass of affront.models.base.Model")
    return found


def build(recipe: Recipe, heads: Sequence[Head], classes: dict[str, str] = TRAINED_BY) -> Any:
    """A model that is ready for `fit` or `load`."""
    found = find_class(recipe.model, classes)
    if len(heads) > 1 and not issubclass(found, MultiHead):
        model = PerHead({head.name: build(recipe, [head], classes) for head in heads})
    else:
        model = found(**recipe.settings) if issubclass(found, Model) else found()
    model.classes = {head.name: list(head.labels) for head in heads}
    if isinstance(model, MultiHead):
        model.heads = heads
    return model
