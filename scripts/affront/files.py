"""Writing files so that a kill or a full disk never leaves half of one."""

import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any


def draft_prefix(path: Path) -> str:
    return f".{path.name}.partial-"


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a draft path. The file or folder made there replaces `path` once it is whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=draft_prefix(path)) as scratch:
        draft = Path(scratch, path.name)
        yield draft
        if draft.is_dir() and path.is_dir():
            path.rename(Path(scratch, f"{path.name}.old"))
        draft.replace(path)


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
