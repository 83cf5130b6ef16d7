"""Turns a step's `main` into a command. Its annotations say what each option takes."""

import argparse
import fcntl
import glob
import inspect
import logging
import resource
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec

from affront.allocation import skip_last_collection
from affront.errors import AffrontError
from affront.files import draft_prefix, fingerprint
from affront.provenance import peak_megabytes
from affront.workflow import integrity

log = logging.getLogger(__name__)


LOCKS = Path("results/.records/locks")
OPTIONS: dict[Any, dict[str, Any]] = {
    str: {"required": True},
    Path: {"type": Path, "required": True},
    list[Path]: {"type": Path, "nargs": "*", "default": []},
}


def option(annotation: Any) -> dict[str, Any]:
    """Any other type is given as JSON."""
    if annotation in OPTIONS:
        return OPTIONS[annotation]
    return {"type": msgspec.json.Decoder(annotation).decode, "required": True}


def run(main: Callable[..., None]) -> None:
    """Parameters whose names start with `out` are the job's outputs."""
    parser = argparse.ArgumentParser(description=inspect.getdoc(inspect.getmodule(main)))
    for name, parameter in inspect.signature(main).parameters.items():
        parser.add_argument(f"--{name.replace('_', '-')}", **option(parameter.annotation))
    arguments = vars(parser.parse_args())
    outputs = [
        path
        for name, value in arguments.items()
        if name.startswith("out")
        for path in (value if isinstance(value, list) else [value])
    ]
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    for name in ("affront", "__main__"):
        logging.getLogger(name).setLevel(logging.INFO)
    skip_last_collection()
    started = time.monotonic()
    try:
        with sole_writer(outputs):
            for output in outputs:
                integrity.forget(output)
            main(**arguments)
            for output in outputs:
                integrity.record(output)
    except (AffrontError, OSError) as error:
        sys.exit(f"error: {error}")
    peak = peak_megabytes(resource.getrusage(resource.RUSAGE_SELF))
    log.info(f"done in {time.monotonic() - started:.1f} s, with at most {peak:.0f} MB")


@contextmanager
def sole_writer(outputs: list[Path]) -> Iterator[None]:
    """Wait for any other copy of this job, then clear the drafts that killed copies left."""
    if not outputs:
        yield
        return
    LOCKS.mkdir(parents=True, exist_ok=True)
    with (LOCKS / fingerprint(str(outputs[0]))).open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX)
        except OSError:
            pass  # some cluster file systems have no locks; each copy still has drafts of its own
        else:
            for output in outputs:
                for draft in output.parent.glob(f"{glob.escape(draft_prefix(output))}*"):
                    shutil.rmtree(draft)
        yield


def show_warnings() -> None:
    """For a rule that logs only standard error: warnings alone go to the screen."""
    screen = logging.StreamHandler(sys.stdout)
    screen.setLevel(logging.WARNING)
    screen.setFormatter(logging.Formatter("warning: %(message)s"))
    logging.getLogger("affront").addHandler(screen)
    sys.stdout = sys.stderr
