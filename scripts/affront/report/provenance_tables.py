"""Tables of what made each result."""

from collections.abc import Mapping

import pandas as pd

from affront.corpora.parts import content_digest
from affront.evaluation.results import Results
from affront.models.manifest import Recipe


def runs(results: Results, recipes: Mapping[str, Recipe], train: pd.DataFrame) -> pd.DataFrame:
    """`recipes` are today's. A result made with another, or on other data, is stale."""
    rows, data = [], content_digest(train)
    for entry, record in results.records.items():
        if not (manifests := record.manifests) or entry.curve:
            continue
        first = manifests[0]
        changes = {
            "settings": any(one.recipe != recipes.get(entry.name) for one in manifests),
            "data": any(one.data["train"] != data for one in manifests),
        }
        changed = " and ".join(name for name, differs in changes.items() if differs)
        rows.append(
            {
                "task": entry.task,
                "system": entry.system,
                "state": f"stale: {changed} changed" if changed else "current",
                "commit": ", ".join(sorted({one.commit for one in manifests})),
                "training_seconds": round(sum(one.seconds for one in manifests) / len(manifests)),
                "resumed": "yes" if any(one.resumed for one in manifests) else "",
                "hardware": first.gpu or f"{first.threads} × {first.processor}",
                "training_data": first.data["train"],
            }
        )
    return pd.DataFrame(rows)


def ingredients(results: Results, checksums: Mapping[str, str]) -> pd.DataFrame:
    rows = {("data file", *pair) for pair in checksums.items()}
    for recipe in results.recipes():
        models = filter(None, (*recipe.encoders, recipe.vectors))
        rows |= {("pretrained", model.name, model.revision or "") for model in models}
    for record in results.records.values():
        rows |= {("library", *pair) for one in record.manifests for pair in one.versions.items()}
    return pd.DataFrame(sorted(rows), columns=["kind", "name", "version"])
