"""A model is a folder: its own files, and a manifest that says how to open and check them."""

import zlib
from collections.abc import Collection
from pathlib import Path

import msgspec
from msgspec.structs import replace

from affront.errors import AffrontError
from affront.files import files_in, read_json, write_json
from affront.models import migration
from affront.models.base import MultiHead, Predictor
from affront.models.building import build
from affront.models.classes import SCORED_BY
from affront.models.manifest import Manifest

MANIFEST = "manifest.json"


def checksum(path: Path) -> str:
    # A CRC finds damage as well as a digest does, and opens a large model several times faster.
    crc = 0
    with path.open("rb") as file:
        while chunk := file.read(1 << 20):
            crc = zlib.crc32(chunk, crc)
    return f"{crc:08x}"


def seal(folder: Path, manifest: Manifest, documents: Collection[str] = ()) -> None:
    """Write the manifest of a folder whose other files are complete."""
    files = {
        file.relative_to(folder).as_posix(): checksum(file)
        for file in files_in(folder)
        if file != folder / MANIFEST
    }
    for_people = {name: files.pop(name) for name in documents}
    sealed = replace(manifest, files=files, documents=for_people)
    write_json(folder / MANIFEST, msgspec.to_builtins(sealed))


def read_manifest(folder: Path) -> Manifest:
    try:
        return migration.current(read_json(folder / MANIFEST))
    except FileNotFoundError, NotADirectoryError:
        raise AffrontError(f"{folder} is not a model folder: it has no {MANIFEST}") from None
    except AffrontError as error:
        raise AffrontError(f"cannot open {folder}: {error}") from None
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise AffrontError(f"{folder / MANIFEST} is damaged, or is not affront's") from error


def open_model(folder: Path, trust: Collection[str] = ()) -> Predictor:
    """No code is run but affront's own, and the classes that `trust` names."""
    manifest = read_manifest(folder)
    name = manifest.recipe.model
    if name not in SCORED_BY and name not in trust:
        raise AffrontError(
            f"{folder} needs the class {name!r}, which is not part of affront, and opening it "
            f"would run that code. If you trust it, give --trust {name} (Python: trust={name!r})"
        )
    for file, expected in manifest.files.items():
        if not (folder / file).is_file() or checksum(folder / file) != expected:
            raise AffrontError(f"{folder / file} is missing or damaged")
    try:
        model: Predictor = build(manifest.recipe, manifest.heads, SCORED_BY)
    except TypeError as error:
        raise AffrontError(f"{folder / MANIFEST} is damaged: {error}") from error
    if isinstance(model, MultiHead):
        model.passages = manifest.passages
    model.load(folder)
    return model
