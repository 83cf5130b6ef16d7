"""Vote over the members' predictions for a user's posts."""

from pathlib import Path

from msgspec.structs import replace

from affront.models.manifest import Manifest
from affront.training.combining import combine
from affront.training.cross_validation import read_tables, write_tables
from affront.training.labelled_posts import Facts
from affront.workflow.steps.command import run


def main(
    manifest: Manifest,
    facts: Path,
    models: list[Path],
    predictions: list[Path],
    out_model: Path,
    out_predictions: Path,
) -> None:
    heads = Facts.read(facts).heads
    ballots = [read_tables(folder, heads) for folder in predictions]
    write_tables(
        combine(replace(manifest, heads=heads), models, ballots, out_model), out_predictions
    )


if __name__ == "__main__":
    run(main)
