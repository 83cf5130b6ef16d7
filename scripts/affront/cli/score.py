"""`affront score`."""

import os
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from affront.allocation import prepare_for_scoring
from affront.cli.options import Encoding, Force, Header, PolicyFile, Sheet, Text, Threshold, Trust
from affront.cli.progress import progress_bar
from affront.errors import AffrontError


def score(
    file: Annotated[
        Path | None,
        Argument(help="CSV, TSV, xlsx, JSON, Parquet or plain lines; - is standard input."),
    ] = None,
    out: Annotated[
        Path | None,
        Option(
            "--out",
            "-o",
            help="A .csv, .tsv, .xlsx, .json, .jsonl or .parquet file. By default CSV is printed.",
        ),
    ] = None,
    to: Annotated[
        str | None, Option(metavar="FORMAT", help="Print csv, tsv, json or jsonl.")
    ] = None,
    post: Annotated[str | None, Option(help="Score this one post.")] = None,
    text: Text = None,
    model: Annotated[str, Option(help="compact, linear, a model folder or a project.")] = "compact",
    explain: Annotated[
        bool, Option("--explain", help="Add the passage that drove each flagged post's score.")
    ] = False,
    top: Annotated[
        int | None, Option(min=1, metavar="N", help="Write a review queue of the N worst posts.")
    ] = None,
    threshold: Threshold = None,
    policy: PolicyFile = None,
    trust: Trust = None,
    raw: Annotated[
        bool, Option("--raw", help="In CSV and TSV, leave cells that start with = + - @ unescaped.")
    ] = False,
    force: Force = False,
    format: Annotated[
        str | None,
        Option(help="The input's: csv, tsv, xlsx, json, jsonl, parquet or lines."),
    ] = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    header: Header = None,
) -> None:
    """Add a label, a score and a status to each row of a file."""
    if file is None and post is None and not sys.stdin.isatty():
        file = Path("-")
    if (file is None) == (post is None):
        raise AffrontError("give either a file or --post")
    if out == Path("-"):
        out = None
    if out and (out.is_dir() or (out.exists() and not force)):
        raise AffrontError(
            f"{out} is a folder" if out.is_dir() else f"{out} exists; --force replaces it"
        )

    prepare_for_scoring()
    if threads := os.environ.get("OMP_NUM_THREADS"):
        os.environ.setdefault("RAYON_NUM_THREADS", threads)  # the tokenizer's
    from affront.scorer import Scorer
    from affront.scoring import score_table
    from affront.tables.reading import Hints, check_replaceable, open_table
    from affront.tables.table import Table
    from affront.tables.writing import Writer

    writer, scorer = (
        Writer(out, raw, to),
        Scorer.load(model, threshold=threshold, policy=policy, trust=trust or ()),
    )
    prints_records = to == "jsonl" and not (out or top)
    hints = Hints([text] if text else [], format, sheet, encoding, header, prints_records)
    opened = (
        open_table(file, hints)
        if file
        else nullcontext(Table(["text"], lambda: iter([[[post]]]), 1))
    )
    with (
        opened as table,
        progress_bar(
            "Scoring", table.rows or None, shown=bool(file and (out or not sys.stdout.isatty()))
        ) as update,
    ):
        if file and out:
            lost = [*table.left_out, *(["the rows outside the queue"] if top else [])]
            check_replaceable(file, out, writer.format, lost)
        summary = score_table(
            scorer,
            table,
            writer,
            text=text,
            explain=explain,
            top=top,
            replace=force,
            advance=lambda rows: update(advance=rows),
        )
    typer.echo(summary + (f" Wrote {out}." if out else ""), err=True)
