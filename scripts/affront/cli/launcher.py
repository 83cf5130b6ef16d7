"""Starting the workflow from an install, in any folder."""

import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from affront.corpora.download import MIRROR
from affront.errors import AffrontError
from affront.files import atomic

PACKAGE = Path(__file__).parents[1]
WORKFLOW = PACKAGE / "_workflow" if (PACKAGE / "_workflow").is_dir() else PACKAGE.parents[1]
DATASET = "posts"
STEPS_DONE = re.compile(r"(\d+) of (\d+) steps")


def snakemake_command(arguments: Sequence[str]) -> list[str]:
    """`--profile slurm` means the bundled profile, unless there is a folder of that name here."""
    arguments = [
        piece
        for word in arguments
        for piece in (word.split("=", 1) if word.startswith("--profile=") else [word])
    ]
    for at, word in enumerate(arguments[1:], 1):
        bundled = WORKFLOW / "profiles" / Path(word).name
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
        str(WORKFLOW / "Snakefile"),
        *arguments,
    ]


def train_on_file(
    dataset: dict[str, Any],
    extra_config: Sequence[Path],
    out: Path,
    advance: Callable[[int, int], None],
) -> None:
    """Run the workflow on one file, and copy the chosen model and its report to `out`.

    The work folder holds the posts, so it is deleted at the end. After a kill it stays, and the
    same command carries on from it.
    """
    work = out.with_name(f".{out.name}.work")
    work.mkdir(parents=True, exist_ok=True)
    (work / "own.json").write_text(json.dumps({"datasets": {DATASET: dataset}}))
    configs = [*(str(path.absolute()) for path in extra_config), "own.json"]
    if mirror := os.environ.get(MIRROR):
        os.environ[MIRROR] = str(Path(mirror).absolute())
    command = snakemake_command(["own", "--nolock", "--configfile", *configs])
    with subprocess.Popen(
        command, cwd=work, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        assert process.stdout
        lines = []
        for line in process.stdout:
            if line.startswith("warning: ") and line not in lines:
                print(line, end="", file=sys.stderr)
            lines.append(line)
            if steps := STEPS_DONE.match(line):
                advance(int(steps[1]), int(steps[2]))
    if process.returncode:
        first_error = next((at for at, line in enumerate(lines) if line.startswith("error: ")), -15)
        message = "".join(lines[first_error:]).removeprefix("error: ").strip()
        if not (work / "results/runs").exists():  # nothing worth keeping
            shutil.rmtree(work)
            message = message.partition("\n  log: ")[0]
        raise AffrontError(message.replace("log: results", f"log: {work}/results"))

    results = work / "results/reports" / DATASET
    with atomic(out) as draft:
        shutil.copytree(results / "model", draft, ignore=shutil.ignore_patterns(".*"))
        for name in ("report.html", "summary.tsv"):
            shutil.copyfile(results / name, draft / name)
    shutil.rmtree(work)
