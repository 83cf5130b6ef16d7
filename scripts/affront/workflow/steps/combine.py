"""Combine the members' predictions, and bundle their models so that the whole can score too."""

from pathlib import Path

from msgspec.structs import replace

from affront.corpora.parts import content_digest, read_parts
from affront.evaluation.predictions import read_predictions, write_predictions
from affront.models.manifest import Manifest
from affront.training.combining import combine
from affront.training.fitting import with_labels_of
from affront.workflow.steps.command import run


def main(
    manifest: Manifest,
    train: Path,
    models: list[Path],
    predictions: list[Path],
    out_model: Path,
    out_predictions: Path,
) -> None:
    (head,) = manifest.heads
    training = read_parts([train])
    heads = (with_labels_of(training, head),)
    manifest = replace(manifest, heads=heads, data={"train": content_digest(training)})
    ballots = [{head.name: read_predictions(path)} for path in predictions]
    write_predictions(combine(manifest, models, ballots, out_model)[head.name], out_predictions)


if __name__ == "__main__":
    run(main)
