"""`affront evaluate`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from affront.allocation import prepare_for_scoring
from affront.cli.labelled import Files, Label, Positive
from affront.cli.options import Encoding, Force, Header, PolicyFile, Sheet, Text, Threshold, Trust


def evaluate(
    files: Files,
    label: Label,
    text: Text = None,
    positive: Positive = None,
    model: Annotated[
        list[str] | None,
        Option(help="compact (the default), linear, or a model folder. Repeat it to compare."),
    ] = None,
    predictions: Annotated[
        list[str] | None,
        Option(
            metavar="COLUMN", help="Labels or scores that were made elsewhere. Can be repeated."
        ),
    ] = None,
    by: Annotated[
        str | None, Option(metavar="COLUMN", help="Also measure each value here by itself.")
    ] = None,
    out: Annotated[
        Path | None,
        Option("--out", "-o", metavar="FOLDER", help="For a report, the tables and the mistakes."),
    ] = None,
    threshold: Threshold = None,
    policy: PolicyFile = None,
    trust: Trust = None,
    force: Force = False,
    sheet: Sheet = None,
    encoding: Encoding = None,
    header: Header = None,
) -> None:
    """Measure models, or someone else's predictions, on your labels."""
    prepare_for_scoring()
    from affront.api.evaluate import evaluate

    result = evaluate(
        files,
        label,
        text=text,
        positive=positive,
        model=model,
        predictions=predictions,
        by=by,
        threshold=threshold,
        policy=policy,
        trust=trust or (),
        out=out,
        force=force,
        sheet=sheet,
        encoding=encoding,
        header=header,
    )
    mistakes = f"{len(result.mistakes):,} mistake(s)"
    closing = (
        f"The report is {out / 'report.html'}, with the {mistakes} beside it."
        if out
        else f"-o FOLDER writes a report and the {mistakes}."
    )
    typer.echo(f"{result}\n\n{closing}")
