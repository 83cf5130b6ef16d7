"""Train one system with one seed, and save it as a model folder."""

from pathlib import Path

from msgspec.structs import replace

from affront.corpora.parts import content_digest, read_parts
from affront.files import write_text
from affront.models.manifest import Manifest
from affront.training.fitting import Training, Viewed
from affront.workflow.steps.command import run, show_warnings
from affront.workflow.views import read_views


def main(
    manifest: Manifest,
    posts: list[Path],
    views: list[Path],
    dev: list[Path],
    dev_views: list[Path],
    view: list[Path],
    encoders: list[Path],
    lexicons: list[Path],
    source: list[Path],
    soft_labels: list[Path],
    student: list[Path],
    corpora: list[Path],
    panel: list[Path],
    out: Path,
) -> None:
    kind, validation = manifest.recipe.view, None
    if dev:
        validation = Viewed(read_parts(dev).query("split == 'dev'"), read_views(kind, dev_views))
    files = {"view": view, "encoders": encoders, "lexicons": lexicons, "source": source}
    rows = read_parts(posts)
    if manifest.recipe.trains_on_dev:  # the dev posts come in one part with the test posts
        rows = rows[rows["split"].isin(["train", "dev"])]
    training = Training(
        replace(manifest, data={"train": content_digest(read_parts(posts[:1]))}),
        Viewed(rows, read_views(kind, views)),
        validation,
        files
        | {"soft_labels": soft_labels, "student": student, "corpora": corpora, "panel": panel},
    )
    training.save(out)
    write_text(out.with_name("training-ids.txt"), "".join(training.train.rows["id"] + "\n"))


if __name__ == "__main__":
    show_warnings()
    run(main)
