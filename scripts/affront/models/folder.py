"""A model is a folder: its own files, and a manifest that says how to open and check them."""

import zlib
from importlib import import_module
from pathlib import Path
from typing import Any

from affront.errors import AffrontError
from affront.files import files_in, read_json, write_json
from affront.models.base import Model

FORMAT = 1
MANIFEST = "manifest.json"
MODULES = {
    "compact": "affront.models.compact",
    "linear": "affront.models.linear",
    "head": "affront.models.probe",
    "majority": "affront.models.majority",
    "joint": "affront.training.neural.joint",
    "transformer": "affront.training.neural.transformer",
    "toxic_bert": "affront.training.peers.toxic_bert",
    "profanity_check": "affront.training.peers.profanity_check",
    "lexicon": "affront.papers.ltl_ude.lexicon",
    "shallow": "affront.papers.ltl_ude.shallow",
    "vote": "affront.papers.ltl_ude.vote",
    "gru": "affront.papers.utfpr.gru",
}


def build(name: str, settings: dict[str, Any], classes: dict[str, list[str]]) -> Model:
    """Make a model from its name: a module of this package, or "package.module:Class"."""
    module, _, class_name = name.partition(":")
    try:
        found = getattr(
            import_module(module if class_name else MODULES[name]),
            class_name or name.title().replace("_", ""),
        )
    except (ImportError, AttributeError) as error:
        raise AffrontError(f"cannot import the model class '{name}': {error}") from error
    if not (isinstance(found, type) and issubclass(found, Model)):
        raise AffrontError(f"'{name}' is not a subclass of affront.models.base.Model")
    model = found(**settings)
    model.classes = classes
    return model


def checksum(path: Path) -> str:
    # A CRC finds damage as well as a digest does, and opens a large model several times faster.
    crc = 0
    with path.open("rb") as file:
        while chunk := file.read(1 << 20):
            crc = zlib.crc32(chunk, crc)
    return f"{crc:08x}"


def seal(folder: Path, manifest: dict[str, Any]) -> None:
    """Write the manifest of a folder whose other files are complete."""
    files = {
        file.relative_to(folder).as_posix(): checksum(file)
        for file in files_in(folder)
        if file != folder / MANIFEST
    }
    write_json(folder / MANIFEST, manifest | {"format": FORMAT, "files": files})


def read_manifest(folder: Path) -> dict[str, Any]:
    try:
        manifest: dict[str, Any] = read_json(folder / MANIFEST)
        version = manifest["format"]
    except (FileNotFoundError, NotADirectoryError):
        raise AffrontError(f"{folder} is not a model folder: it has no {MANIFEST}") from None
    except (ValueError, KeyError, TypeError):
        raise AffrontError(f"{folder / MANIFEST} is damaged") from None
    if version != FORMAT:
        raise AffrontError(
            f"{folder} has model format {version}, and this affront reads format {FORMAT}: "
            "upgrade affront"
        )
    return manifest


def open_model(folder: Path) -> Model:
    manifest = read_manifest(folder)
    try:
        for name, expected in manifest["files"].items():
            if not (folder / name).is_file() or checksum(folder / name) != expected:
                raise AffrontError(f"{folder / name} is missing or damaged")
        recipe = manifest["recipe"]
        model = build(recipe["model"], recipe["settings"], manifest["classes"])
    except (KeyError, TypeError) as error:
        raise AffrontError(f"{folder / MANIFEST} is damaged: {error}") from error
    model.load(folder)
    return model
