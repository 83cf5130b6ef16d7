"""`affront train`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from affront.cli.options import Encoding, Force, Sheet, Text
from affront.cli.progress import progress_bar
from affront.errors import AffrontError


def train(
    file: Annotated[
        Path, Argument(exists=True, dir_okay=False, help="A table with some rows labelled.")
    ],
    label: Annotated[
        str, Option(metavar="COLUMN", help="The labels' column. A blank is unlabelled.")
    ],
    out: Annotated[
        Path, Option("--out", "-o", metavar="FOLDER", help="For the model and its report.")
    ],
    text: Text = None,
    positive: Annotated[
        list[str] | None,
        Option(metavar="VALUE", help="A label that calls for review. Repeat it for several."),
    ] = None,
    group: Annotated[
        str | None,
        Option(
            metavar="COLUMN",
            help="Rows with one value here stay in one fold: an author or a thread.",
        ),
    ] = None,
    systems: Annotated[
        str | None, Option(metavar="A,B", help="Those to compare. By default linear,bundled,head.")
    ] = None,
    encoder: Annotated[
        str | None, Option(help="The Hugging Face model that fine-tuned systems start from.")
    ] = None,
    min_recall: Annotated[
        float | None, Option(help="Catch at least this share of the positive posts.")
    ] = None,
    min_precision: Annotated[
        float | None, Option(help="At least this share of the flagged posts are positive.")
    ] = None,
    review_share: Annotated[float | None, Option(help="Flag this share of all posts.")] = None,
    folds: Annotated[int, Option(help="For the out-of-fold comparison.")] = 5,
    configfile: Annotated[
        Path | None, Option(exists=True, help="More settings, as in `affront config`.")
    ] = None,
    force: Force = False,
    sheet: Sheet = None,
    encoding: Encoding = None,
) -> None:
    """Compare a few systems on your labels, choose one and its threshold, and save it."""
    from affront.cli.launcher import train_on_file
    from affront.files import read_json

    out = out.resolve()
    if out.is_file() or (out.exists() and any(out.iterdir())):
        if not (out / "manifest.json").exists() or file.resolve().is_relative_to(out):
            raise AffrontError(f"{out} exists and holds more than a model; choose another folder")
        if not force:
            raise AffrontError(f"{out} already holds a model; --force replaces it")
    dataset = {
        "file": str(file.resolve()),
        "text": text,
        "label": label,
        "positive": positive,
        "group": group,
        "systems": systems and [name.strip() for name in systems.split(",")],
        "encoder": str(Path(encoder).resolve()) if encoder and Path(encoder).is_dir() else encoder,
        "folds": folds,
        "min_recall": min_recall,
        "min_precision": min_precision,
        "review_share": review_share,
        "sheet": sheet,
        "encoding": encoding,
    }
    with progress_bar("Training", None, shown=True) as update:
        train_on_file(
            dataset,
            [configfile] if configfile else [],
            out,
            lambda done, total: update(completed=done, total=total),
        )
    typer.echo("\n".join(read_json(out / "manifest.json")["findings"]))
    typer.echo(
        f"The report is {out / 'report.html'}. Score with: affront score FILE --model '{out}'"
    )
