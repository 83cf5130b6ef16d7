"""The `affront` command. Each subcommand imports what it needs, so that --help is quick."""

import sys

import typer

from affront.cli import run, score, train
from affront.errors import AffrontError

app = typer.Typer(
    help="Find offensive posts, train on your own labels, or run the research workflow.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

app.command()(score.score)
app.command()(train.train)
app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})(run.run)
app.command()(run.config)


def main() -> None:
    try:
        app()
    except (AffrontError, OSError) as error:
        sys.exit(f"error: {error}")
    except UnicodeError as error:
        sys.exit(f"error: {error}. Give the input's encoding with --encoding")
