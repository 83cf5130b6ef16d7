"""Read a user's labelled file into parts."""

from pathlib import Path

from affront.corpora.parts import label_column, write_part
from affront.files import write_json
from affront.training import labels as own
from affront.workflow.steps.command import Settings, run


def main(
    settings: Settings,
    file: Path,
    out_train: Path,
    out_eval: Path,
    out_unlabelled: Path,
    out_facts: Path,
) -> None:
    rows, remarks = own.read_rows(file, settings)
    labelled = rows[rows["label"] != ""]
    own.check_classes(labelled["label"])
    named = (
        [settings["positive"]] if isinstance(settings["positive"], str) else settings["positive"]
    )
    positive = own.positive_labels(labelled["label"], named or [])
    groups = own.linked_groups(labelled)
    posts = labelled[["id", "text"]].assign(
        group=groups.astype(str),
        fold=own.deal_folds(labelled["label"], groups, settings["folds"]),
        **{label_column("label"): labelled["label"]},
    )
    write_part(posts.assign(split="train"), out_train)
    write_part(posts.assign(split="oof"), out_eval)
    write_part(rows.loc[rows["label"] == "", ["id", "text"]], out_unlabelled)
    write_json(
        out_facts, {"positive": positive, "positive_was_named": bool(named), "remarks": remarks}
    )


if __name__ == "__main__":
    run(main)
