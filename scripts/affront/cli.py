"""The `affront` command. Each subcommand imports what it needs, so that --help is quick."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from affront.allocation import prepare_for_scoring
from affront.errors import AffrontError

app = typer.Typer(
    help="Find offensive posts, train on your own labels, or run the research workflow.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

Text = Annotated[str | None, Option(metavar="COLUMN", help="The posts' column, by name or number.")]
Sheet = Annotated[str | None, Option(help="The sheet of a workbook that has several.")]
Encoding = Annotated[str | None, Option(help="If not UTF-8, UTF-16 or Windows-1252.")]
Force = Annotated[bool, Option("--force", help="Replace output that exists.")]


@app.command()
def score(
    file: Annotated[
        Path | None,
        Argument(help="CSV, TSV, xlsx, JSON Lines, Parquet or plain lines; - is standard input."),
    ] = None,
    out: Annotated[
        Path | None,
        Option(
            "--out",
            "-o",
            help="A .csv, .tsv, .xlsx, .jsonl or .parquet file. By default CSV is printed.",
        ),
    ] = None,
    post: Annotated[str | None, Option(help="Score this one post.")] = None,
    text: Text = None,
    model: Annotated[str, Option(help="compact, linear, or a model folder.")] = "compact",
    explain: Annotated[
        bool, Option("--explain", help="Add the passage that drove each flagged post's score.")
    ] = False,
    top: Annotated[
        int | None, Option(min=1, metavar="N", help="Write a review queue of the N worst posts.")
    ] = None,
    raw: Annotated[
        bool, Option("--raw", help="In CSV and TSV, leave cells that start with = + - @ unescaped.")
    ] = False,
    force: Force = False,
    format: Annotated[
        str | None,
        Option(help="If the input's name does not say: csv, tsv, xlsx, jsonl, parquet or lines."),
    ] = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
) -> None:
    """Add a label, a score and a status to each row of a file."""
    if file is None and post is None and not sys.stdin.isatty():
        file = Path("-")
    if (file is None) == (post is None):
        raise AffrontError("give either a file or --post")
    if out and (out.is_dir() or (out.exists() and not force)):
        raise AffrontError(
            f"{out} is a folder" if out.is_dir() else f"{out} exists; --force replaces it"
        )

    prepare_for_scoring()
    if threads := os.environ.get("OMP_NUM_THREADS"):
        os.environ.setdefault("RAYON_NUM_THREADS", threads)  # the tokenizer's
    from affront.scorer import Scorer
    from affront.scoring import Scoring
    from affront.tables.reading import Hints, open_table
    from affront.tables.table import Table
    from affront.tables.writing import Writer

    writer, scorer = Writer(out, raw), Scorer.load(model)
    hints = Hints([text] if text else [], format, sheet, encoding)
    opened = (
        open_table(file, hints)
        if file
        else nullcontext(Table(["text"], lambda: iter([[[post]]]), 1))
    )
    with (
        opened as table,
        progress_bar(
            "Scoring", table.rows, shown=bool(file and (out or not sys.stdout.isatty()))
        ) as update,
    ):
        writer.check_size(min(table.rows, top or table.rows))
        position = table.text_position(text)
        scoring = Scoring(scorer, table, position, force, lambda rows: update(advance=rows))
        writer.write(*(scoring.review_queue(top) if top else scoring.every_row(explain)))

    line = scoring.tally()
    if table.remarks:
        line += f" In the input, affront {' and '.join(table.remarks)}."
    if writer.escaped:
        line += f" Escaped {writer.escaped:,} would-be formula(s) with a ' (--raw does not)."
    typer.echo(line + (f" Wrote {out}." if out else ""), err=True)


@app.command()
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
    from affront.files import read_json
    from affront.launcher import train_on_file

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


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def run() -> None:
    """Run the workflow in this folder. Targets and flags go to Snakemake: affront run demo."""
    from affront.launcher import snakemake_command

    command = snakemake_command(sys.argv[sys.argv.index("run") + 1 :])
    os.execv(command[0], command)


@app.command()
def config() -> None:
    """Print the default config, to edit and pass to `affront run --configfile`."""
    from affront.launcher import WORKFLOW

    typer.echo((WORKFLOW / "config.yaml").read_text(encoding="utf-8"), nl=False)


@contextmanager
def progress_bar(title: str, total: int | None, shown: bool) -> Iterator[Any]:
    if not (shown and sys.stderr.isatty()):
        yield lambda **changes: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as progress:
        task = progress.add_task(title, total=total)
        yield lambda **changes: progress.update(task, **changes)


def main() -> None:
    try:
        app()
    except (AffrontError, OSError) as error:
        sys.exit(f"error: {error}")
    except UnicodeError as error:
        sys.exit(f"error: {error}. Give the input's encoding with --encoding")
