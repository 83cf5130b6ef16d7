"""Train one system on a user's labels, fold by fold and then on them all."""

from pathlib import Path

from affront.corpora.parts import read_parts
from affront.models.manifest import Manifest
from affront.models.views import open_view
from affront.training.cross_validation import cross_validate, with_paraphrases, write_tables
from affront.training.fitting import Viewed
from affront.training.labelled_posts import LabelledPosts
from affront.workflow.steps.command import run, show_warnings


def main(
    manifest: Manifest,
    posts: list[Path],
    facts: Path,
    paraphrases: list[Path],
    view: list[Path],
    encoders: list[Path],
    lexicons: list[Path],
    source: list[Path],
    out_model: Path,
    out_predictions: Path,
) -> None:
    data = LabelledPosts.read(posts, facts)
    rows = with_paraphrases(data, [read_parts([path]) for path in paraphrases])
    viewed = Viewed(rows, open_view(manifest.recipe.view, *view)(list(rows["text"])))
    files = {"view": view, "encoders": encoders, "lexicons": lexicons, "source": source}
    write_tables(cross_validate(manifest, data, viewed, files, out_model), out_predictions)


if __name__ == "__main__":
    show_warnings()
    run(main)
