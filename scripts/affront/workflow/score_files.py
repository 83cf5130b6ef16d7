"""Which files of a folder the `score` target scores, and what it calls their scored copies."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path

from affront.errors import AffrontError
from affront.files import fingerprint
from affront.tables.formats import READABLE, WRITABLE, format_of
from affront.workflow.score_folder import ScoreOptions
from affront.workflow.score_record import is_scored_from

# A job's output, to Snakemake, is an empty marker here. So no name of a user's passes through
# wildcards or Slurm's options, and Snakemake deletes nothing in a user's folder.
MARKERS = "results/.records/scores"
DEFAULT_OUT = Path("results/scores")
HIDDEN = (".", "~$", "__MACOSX")  # the second starts Office's lock files
NAMES_SHOWN = 5


@dataclass(frozen=True)
class FileJob:
    file: Path
    scored: Path

    @cached_property
    def name(self) -> str:
        """Safe as a wildcard, and still enough to tell whose log is whose."""
        readable = re.sub(r"[^A-Za-z0-9]+", "-", self.file.name)[:60].strip("-") or "file"
        return f"{readable}-{fingerprint([str(self.file), str(self.scored)])}"

    @property
    def marker(self) -> str:
        return f"{MARKERS}/{self.name}.done"


class Folder:
    """Nothing is listed until it is asked for, so other targets do not pay for it."""

    def __init__(self, options: ScoreOptions) -> None:
        if options.folder is None:
            raise AffrontError("say which folder to score: --config 'score={folder: exports}'")
        if not options.folder.is_dir():
            raise AffrontError(f"score.folder: there is no folder {options.folder}")
        self.options, self.path = options, options.folder
        self.out = options.out or DEFAULT_OUT / self.path.resolve().name
        if self.out.resolve() == self.path.resolve():
            raise AffrontError("score.out is the folder that is scored; name another")
        if self.out.is_file():
            raise AffrontError(f"score.out: {self.out} is a file; name a folder")

    @cached_property
    def visible_files(self) -> list[Path]:
        not_input = self.out, Path("results"), Path(self.options.model)
        return list(walk(self.path, seen={folder.resolve() for folder in not_input}))

    def is_wanted(self, file: Path) -> bool:
        if patterns := self.options.files:
            name = file.relative_to(self.path).as_posix()
            return any(fnmatch(name, pattern) for pattern in patterns)
        return format_of(file) in (*READABLE, "txt")

    def scored_copy(self, file: Path) -> Path:
        """An extension is added and never replaced, so posts.csv and posts.json stay apart."""
        own = self.options.format or format_of(file)
        extension = self.options.to or (own if own in WRITABLE else "csv")
        name = file.relative_to(self.path)
        return self.out / (name if name.suffix == f".{extension}" else f"{name}.{extension}")

    @cached_property
    def jobs(self) -> dict[str, FileJob]:
        by_output: dict[Path, FileJob] = {}
        for file in filter(self.is_wanted, self.visible_files):
            job = FileJob(file, self.scored_copy(file))
            if (other := by_output.setdefault(job.scored, job)) is not job:
                raise AffrontError(
                    f"{other.file} and {file} would both be scored into {job.scored}; rename one"
                )
        if not by_output:
            raise AffrontError(f"{self.path} has no files to score. {self.skipped()}".strip())
        return {job.name: job for job in by_output.values()}

    def job(self, name: str) -> FileJob:
        if name not in self.jobs:
            raise AffrontError(f"the file of the job {name} is no longer in {self.path}")
        return self.jobs[name]

    def skipped(self) -> str:
        names = [str(file) for file in self.visible_files if not self.is_wanted(file)]
        shown = ", ".join(names[:NAMES_SHOWN] + ["..."] * (len(names) > NAMES_SHOWN))
        why = "do not match" if self.options.files else "have no known extension; see"
        return f"Skipped {len(names):,} file(s) that {why} score.files: {shown}" if names else ""

    def unmark_changed(self) -> int:
        """Snakemake then scores each file that is new or changed, or whose scores are gone."""
        changed = [job for job in self.jobs.values() if not is_scored_from(job.file, job.scored)]
        for job in changed:
            Path(job.marker).unlink(missing_ok=True)
        return len(changed)


def walk(folder: Path, seen: set[Path]) -> Iterator[Path]:
    """Links are followed, each folder once. A broken link is listed, so that its job says so."""
    seen.add(folder.resolve())
    with os.scandir(folder) as listing:
        entries = sorted(listing, key=lambda entry: (entry.is_symlink(), entry.name))
    for entry in entries:
        path = folder / entry.name
        if entry.name.startswith(HIDDEN):
            continue
        if entry.is_dir():
            if path.resolve() not in seen:
                yield from walk(path, seen)
        elif entry.is_file() or not path.exists():
            yield path
