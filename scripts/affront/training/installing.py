"""Putting a finished model where the user asked, at the cost of none of their own files."""

import shutil
from contextlib import suppress
from pathlib import Path

from affront.errors import AffrontError
from affront.files import atomic, files_in
from affront.models.folder import MANIFEST, checksum, read_manifest


def replaceable_files(out: Path, force: bool) -> set[Path]:
    """The files in `out` that affront wrote. A document that was edited since is the user's."""
    if not out.exists() or (out.is_dir() and all(path.name[0] == "." for path in out.iterdir())):
        return set()
    try:
        manifest = read_manifest(out)
    except AffrontError:
        raise AffrontError(f"{out} exists and is not a model; choose another folder") from None
    if not force:
        raise AffrontError(f"{out} already holds a model; --force replaces it")
    present = set(files_in(out))  # whatever the manifest lists, nothing outside is touched
    unedited = (
        name
        for name, expected in manifest.documents.items()
        if out / name in present and expected in (None, checksum(out / name))
    )
    return present & {out / name for name in (MANIFEST, *manifest.files, *unedited)}


def check_free(path: Path, ours: set[Path]) -> None:
    if path not in ours and (path.exists() or path.is_symlink()):
        raise AffrontError(
            f"{path} is in the way, and is not as affront wrote it: move it, or choose another "
            "folder"
        )


def install(model: Path, out: Path, force: bool) -> None:
    """Copy `model`, whose files may be hard links into the package or a cache.

    The manifest goes last, so a folder that is half replaced is known as damaged.
    """
    ours = replaceable_files(out, force)
    if not out.exists():
        with atomic(out) as draft:
            shutil.copytree(model, draft, copy_function=shutil.copyfile)
        return
    copies = {file: out / file.relative_to(model) for file in files_in(model)}
    for file, target in copies.items():
        if not (target.is_file() and checksum(target) == checksum(file)):  # a stopped run's
            check_free(target, ours)
    for stale in ours - set(copies.values()):
        stale.unlink()
        for folder in stale.relative_to(out).parents[:-1]:
            with suppress(OSError):  # it still holds something
                (out / folder).rmdir()
    for file in sorted(copies, key=lambda file: file == model / MANIFEST):
        with atomic(copies[file]) as draft:
            shutil.copyfile(file, draft)
