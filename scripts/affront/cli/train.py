"""`affront train`."""

import logging
import shlex
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from affront.allocation import skip_last_collection
from affront.cli.labelled import Files, Label, Positive
from affront.cli.options import Encoding, Force, Header, Sheet, Text
from affront.cli.progress import progress_bar


def train(
    files: Files,
    label: Label,
    out: Annotated[
        Path, Option("--out", "-o", metavar="FOLDER", help="For the model and its report.")
    ],
    text: Text = None,
    positive: Positive = None,
    min_recall: Annotated[
        float | None, Option(help="Catch at least this share of the positive posts.")
    ] = None,
    min_precision: Annotated[
        float | None, Option(help="At least this share of the flagged posts are positive.")
    ] = None,
    review_share: Annotated[float | None, Option(help="Flag this share of all posts.")] = None,
    group: Annotated[
        str | None,
        Option(
            metavar="COLUMN",
            help="Rows with one value here stay in one fold: an author or a thread.",
        ),
    ] = None,
    folds: Annotated[int, Option(help="For the out-of-fold comparison.")] = 5,
    test: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="Labelled posts to measure on, and never to learn from."),
    ] = None,
    split: Annotated[
        str | None, Option(metavar="COLUMN", help="Says of each row: train, dev or test.")
    ] = None,
    systems: Annotated[
        str | None, Option(metavar="A,B", help="Those to compare. By default linear,bundled,head.")
    ] = None,
    encoder: Annotated[
        str | None, Option(help="The Hugging Face model that fine-tuned systems start from.")
    ] = None,
    configfile: Annotated[
        Path | None, Option(exists=True, help="More settings, as in `affront config`.")
    ] = None,
    force: Force = False,
    sheet: Sheet = None,
    encoding: Encoding = None,
    header: Header = None,
) -> None:
    """Compare a few systems on your labels, choose one and its threshold, and save it."""
    skip_last_collection()
    logging.basicConfig(format="warning: %(message)s")
    from affront.api.train import train

    with progress_bar("Training", None, shown=True) as update:
        trained = train(
            files,
            label,
            out,
            text=text,
            positive=positive,
            min_recall=min_recall,
            min_precision=min_precision,
            review_share=review_share,
            group=group,
            folds=folds,
            test=test or None,
            split=split,
            systems=systems,
            encoder=encoder,
            config=configfile,
            force=force,
            sheet=sheet,
            encoding=encoding,
            header=header,
            progress=lambda done, total: update(completed=done, total=total),
        )
    closing = f"The report is {out / trained.report.name}."
    if trained.recommended:
        options = ["--model", str(trained.folder), *(f"--trust={name}" for name in trained.trust)]
        closing += f" Score with: affront score FILE {shlex.join(options)}"
    typer.echo("\n".join([*trained.findings, closing]))
