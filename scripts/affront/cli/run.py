"""`affront run` and `affront config`."""

import os
import sys

import typer


def run() -> None:
    """Run the workflow in this folder. Targets and flags go to Snakemake: affront run demo."""
    from affront.cli.launcher import snakemake_command

    command = snakemake_command(sys.argv[sys.argv.index("run") + 1 :])
    os.execv(command[0], command)


def config() -> None:
    """Print the default config, to edit and pass to `affront run --configfile`."""
    from affront.cli.launcher import WORKFLOW

    typer.echo((WORKFLOW / "config.yaml").read_text(encoding="utf-8"), nl=False)
