"""Predict every split that one model is evaluated on. No label reaches the model."""

from pathlib import Path

from affront.corpora.olid import OFFENCE
from affront.corpora.parts import posts_to_predict
from affront.evaluation.predictions import as_table, write_predictions
from affront.models.folder import open_model
from affront.models.manifest import Recipe
from affront.training.peers.shipped import as_users_get_it
from affront.workflow.steps.command import run
from affront.workflow.views import read_views


def main(
    recipe: Recipe, task: str, model: Path, posts: list[Path], views: list[Path], out: Path
) -> None:
    keys = posts_to_predict(posts, task)
    if recipe.trains_on_dev:
        keys = keys[keys["split"] != "dev"]
    inputs = read_views(recipe.view, views)[keys.index]
    if recipe.panel and task == OFFENCE.name:
        predicted = as_users_get_it(model, inputs)
    else:
        predicted = open_model(model, trust=[recipe.model]).predict_heads(inputs)[task]
    write_predictions(as_table(keys, predicted), out)


if __name__ == "__main__":
    run(main)
