"""Give the first posts of the transfer set a teacher's probabilities, for every head."""

from pathlib import Path

from affront.corpora.parts import read_parts, write_part
from affront.models.folder import open_model
from affront.training.augmentation import soft_label_column
from affront.workflow.steps.command import run


def main(count: int | None, model: Path, posts: Path, out: Path) -> None:
    taught = read_parts([posts])[["text"]][:count]
    by_head = open_model(model).predict_heads(taught["text"].to_numpy(object))
    columns = {
        soft_label_column(head, label): probabilities
        for head, predicted in by_head.items()
        for label, probabilities in predicted.probabilities.items()
    }
    write_part(taught.assign(**columns), out)


if __name__ == "__main__":
    run(main)
