"""Making a committee's predictions from its members', and bundling their models with it."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from affront.corpora.parts import KEY
from affront.evaluation.predictions import as_table, from_table
from affront.models.base import Examples, Job
from affront.models.building import build
from affront.models.committee import Committee
from affront.models.manifest import Manifest
from affront.training.fitting import save_model


def combine(
    manifest: Manifest,
    models: Sequence[Path],
    predictions: Sequence[Mapping[str, pd.DataFrame]],
    out: Path,
) -> dict[str, pd.DataFrame]:
    """Each member's predictions are by head. The result covers the posts that they all have."""
    committee: Committee = build(manifest.recipe, manifest.heads)
    committee.fit(Examples([], {}), Job(files={"source": models}))
    save_model(committee, manifest, [], out)
    tables = {}
    for head in committee.classes:
        members = [member[head].set_index(KEY) for member in predictions]
        shared = pd.concat([member["label"] for member in members], axis=1, join="inner").index
        decided = committee.decide(head, [from_table(member.loc[shared]) for member in members])
        tables[head] = as_table(shared.to_frame(index=False), decided)
    return tables
