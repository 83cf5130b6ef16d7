"""Give the first posts of the pool a teacher's probabilities, for every task."""

from pathlib import Path

from affront.corpora.parts import read_parts, write_part
from affront.models.folder import open_model
from affront.workflow.steps.command import Settings, run


def main(settings: Settings, model: Path, pool: Path, out: Path) -> None:
    posts = read_parts([pool])[["text"]][: settings["posts"]]
    levels = open_model(model).predict_levels(posts["text"].to_numpy(object))
    columns = {
        f"{task}_{label}": probabilities
        for task, predicted in levels.items()
        for label, probabilities in predicted.probabilities.items()
    }
    write_part(posts.assign(**columns), out)


if __name__ == "__main__":
    run(main)
