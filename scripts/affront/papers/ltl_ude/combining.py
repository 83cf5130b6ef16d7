"""Making a vote's predictions from its members', and bundling their models so that it can score."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from affront.corpora.parts import KEY
from affront.evaluation.predictions import as_table
from affront.models.base import Examples, Job
from affront.models.building import build
from affront.models.manifest import Manifest
from affront.papers.ltl_ude.vote import Vote
from affront.training.fitting import save_model


def combine(
    manifest: Manifest,
    models: Sequence[Path],
    predictions: Sequence[Mapping[str, pd.DataFrame]],
    out: Path,
) -> dict[str, pd.DataFrame]:
    """Each member's predictions are by head. The vote covers the posts that they all have."""
    vote: Vote = build(manifest.recipe, manifest.heads)
    vote.fit(Examples([], {}), Job(files={"source": models}))
    save_model(vote, manifest, [], out)
    tables = {}
    for head in vote.classes:
        labels = [member[head].set_index(KEY)["label"] for member in predictions]
        ballots = pd.concat(labels, axis=1, join="inner")
        decided = vote.decide(head, list(ballots.to_numpy(object).T))
        tables[head] = as_table(ballots.index.to_frame(index=False), decided)
    return tables
