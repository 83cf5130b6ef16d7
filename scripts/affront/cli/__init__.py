"""The `affront` command. Each subcommand imports what it needs, so that --help is quick."""

import sys
from typing import Annotated

import typer

import affront
from affront.cli import evaluate, review, run, score, serve, train
from affront.errors import AffrontError

app = typer.Typer(
    help="Find offensive posts, train and measure on your own labels, or run the workflow.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

app.command()(score.score)
app.command()(train.train)
app.command()(evaluate.evaluate)
app.command()(review.review)
app.command()(serve.serve)
app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})(run.run)
app.command()(run.config)


def print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"affront {affront.__version__}")
        raise typer.Exit


@app.callback()
def options(
    version: Annotated[
        bool, typer.Option("--version", callback=print_version, help="Print the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    try:
        app()
    except (AffrontError, OSError) as error:
        sys.exit(f"error: {error}")
    except UnicodeError as error:
        sys.exit(f"error: {error}. Give the input's encoding with --encoding")
