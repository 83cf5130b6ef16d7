"""Predict every split that one model is evaluated on. No label reaches the model."""

from pathlib import Path

from affront.corpora.parts import posts_to_predict
from affront.evaluation.predictions import write_predictions
from affront.models.folder import open_model, read_manifest
from affront.workflow.steps.command import run
from affront.workflow.views import read_views


def main(task: str, model: Path, posts: list[Path], views: list[Path], out: Path) -> None:
    keys = posts_to_predict(posts, task)
    inputs = read_views(read_manifest(model)["recipe"]["view"], views, posts)[keys.index]
    predicted = open_model(model).predict_levels(inputs)[task]
    probabilities = {f"p_{label}": p for label, p in predicted.probabilities.items()}
    write_predictions(keys.assign(label=predicted.labels, **probabilities), out)


if __name__ == "__main__":
    run(main)
