"""`affront run` and `affront config`: the workflow from an install, in any folder."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

import typer

from affront.errors import complete_install
from affront.workflow import DEFAULT_CONFIG, FOLDER


def run() -> None:
    """Run the workflow in this folder. Targets and flags go to Snakemake: affront run demo."""
    with complete_install("affront run"):
        import_module("snakemake")
    command = snakemake_command(sys.argv[sys.argv.index("run") + 1 :])
    os.execv(command[0], command)


def config() -> None:
    """Print the default config, to edit and pass to `affront run --configfile`."""
    typer.echo(DEFAULT_CONFIG.read_text(encoding="utf-8"), nl=False)


def snakemake_command(arguments: Sequence[str]) -> list[str]:
    """`--profile slurm` means the bundled profile, unless there is a folder of that name here."""
    arguments = [
        piece
        for word in arguments
        for piece in (word.split("=", 1) if word.startswith("--profile=") else [word])
    ]
    for at, word in enumerate(arguments[1:], 1):
        bundled = FOLDER / "profiles" / Path(word).name
        if arguments[at - 1] == "--profile" and not Path(word).is_dir() and bundled.is_dir():
            arguments[at] = str(bundled)
    # A later --cores wins. With a profile, cores would limit the threads of cluster jobs.
    cores = [] if {"--profile", "--executor", "-e"} & set(arguments) else ["--cores", "all"]
    return [
        sys.executable,
        "-m",
        "snakemake",
        *cores,
        "--snakefile",
        str(FOLDER / "Snakefile"),
        *arguments,
    ]
