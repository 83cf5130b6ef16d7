"""Writing files so that a kill or a full disk never leaves half of one."""

import hashlib
import json
import os
import platform
import shutil
import signal
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from affront.errors import AffrontError

LOCK = "lock"
LOCKED_WITHIN = 60  # seconds: a scratch folder that is older and was never locked has no owner

scratch_in_use: set[Path] = set()


def draft_prefix(path: Path) -> str:
    return f".{path.name}.partial-"


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a draft path. The file or folder made there replaces `path` once it is whole.

    What is replaced keeps its mode, and a symlink is written through.
    """
    target = Path(os.path.realpath(path))
    if target.exists() and not (target.is_file() or target.is_dir()):
        raise AffrontError(f"{path} is neither a file nor a folder")
    target.parent.mkdir(parents=True, exist_ok=True)
    with scratch_beside(target) as scratch:
        draft = scratch / path.name
        yield draft
        if draft.is_dir() and target.is_dir():
            shutil.copymode(target, draft)
            target.rename(scratch / f"{path.name}.old")
        elif target.is_file() and draft.lstat().st_nlink == 1:  # a hard link's mode is not ours
            shutil.copymode(target, draft)
        draft.replace(target)


@contextmanager
def scratch_beside(path: Path) -> Iterator[Path]:
    """A hidden folder, locked while in use. If its process is killed, a later one removes it."""
    from filelock import FileLock

    remove_abandoned(path)
    folder = Path(tempfile.mkdtemp(dir=path.parent, prefix=draft_prefix(path)))
    lock = FileLock(folder / LOCK)
    with removed_on_exit(folder):
        with suppress(OSError, NotImplementedError):  # some cluster file systems have no locks
            lock.acquire()
        try:
            owned = folder / host_mark()
            owned.mkdir()
            yield owned
        finally:
            lock.release()


def host_mark() -> str:
    return f"affront@{platform.node()}"


def remove_abandoned(path: Path) -> None:
    """Those of `path`, and this host's others: another host's locks may not show here."""
    from filelock import FileLock

    for folder in path.parent.glob(".*.partial-*"):
        with suppress(OSError, NotImplementedError):  # in use, gone, or not ours to remove
            if (folder / host_mark()).exists() or (
                folder.name.startswith(draft_prefix(path))
                and time.time() - folder.stat().st_mtime > LOCKED_WITHIN
            ):
                with FileLock(folder / LOCK, blocking=False):
                    pass
                shutil.rmtree(folder)


@contextmanager
def removed_on_exit(folder: Path) -> Iterator[None]:
    """Also on SIGTERM, which would otherwise end Python without running any `finally`."""
    handles = (
        threading.current_thread() is threading.main_thread()
        and signal.getsignal(signal.SIGTERM) == signal.SIG_DFL
    )
    scratch_in_use.add(folder)
    if handles:
        signal.signal(signal.SIGTERM, terminate)
    try:
        yield
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        scratch_in_use.discard(folder)
        if handles:
            signal.signal(signal.SIGTERM, signal.SIG_DFL)


def terminate(number: int, frame: object) -> None:
    for folder in list(scratch_in_use):
        shutil.rmtree(folder, ignore_errors=True)
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)


# A pool ends its forked workers with SIGTERM, and the folders are not theirs.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=scratch_in_use.clear)


def write_text(path: Path, text: str) -> None:
    with atomic(path) as draft:
        draft.write_text(text, encoding="utf-8")


def write_json(path: Path, content: Any) -> None:
    write_text(path, json.dumps(content, indent=1, sort_keys=True, ensure_ascii=False) + "\n")


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def fingerprint(content: Any) -> str:
    """A short digest of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:16]


def files_in(path: Path) -> list[Path]:
    """The file itself, or a folder's files less the hidden ones that tools drop there."""
    if not path.is_dir():
        return [path]
    return sorted(file for file in path.rglob("*") if file.is_file() and file.name[0] != ".")


def link_tree(source: Path, target: Path) -> None:
    """Copy a folder, with hard links where the file system has them: weights are large."""
    for file in files_in(source):
        copy = target / file.relative_to(source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        try:
            os.link(file.resolve(), copy)
        except OSError:
            shutil.copyfile(file, copy)
