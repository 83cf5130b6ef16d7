"""Training one model and saving it as a folder, for the workflow and for `affront.train`."""

import shutil
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import msgspec
import numpy as np
import pandas as pd
from msgspec.structs import replace

from affront.corpora.corpus import label_column
from affront.corpora.parts import content_digest
from affront.files import atomic, files_in, fingerprint, link_tree, sha256
from affront.heads import Head
from affront.models.base import Examples, Job, Model, MultiHead
from affront.models.building import build
from affront.models.folder import MANIFEST, read_manifest, seal
from affront.models.manifest import Manifest
from affront.models.views import files_of
from affront.provenance import provenance
from affront.training import sampling


@dataclass
class Viewed:
    """Rows of posts, indexed by their places in `inputs`: the posts as a model takes them."""

    rows: pd.DataFrame
    inputs: np.ndarray

    def only(self, rows: pd.DataFrame) -> Viewed:
        return Viewed(rows, self.inputs)

    @property
    def posts(self) -> np.ndarray:
        return self.inputs[self.rows.index]

    def examples(self, heads: Sequence[Head]) -> Examples:
        columns = {head.name: self.rows[label_column(head.name)] for head in heads}
        labels = {name: column.to_numpy(object, na_value=None) for name, column in columns.items()}
        return Examples(self.posts, labels)


@dataclass
class Training:
    """`manifest` has what is known before training. `files` are a `Job`'s, and the "view"'s."""

    manifest: Manifest
    train: Viewed
    dev: Viewed | None = None
    files: Mapping[str, Sequence[Path]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        """Choose the rows and the labels, as the recipe says."""
        recipe, seed = self.manifest.recipe, self.manifest.seed
        columns = [label_column(head.name) for head in self.manifest.heads]
        rows = self.train.rows.dropna(subset=columns, how="all")
        if recipe.share:
            rows = sampling.take_share(rows, columns[0], recipe.share, seed)
        if into := recipe.merge_rarest_into:
            rows = rows.assign(
                **{name: sampling.merge_rarest(rows[name], into) for name in columns}
            )
        if self.dev:
            self.dev = self.dev.only(self.dev.rows.dropna(subset=columns, how="all"))
        elif recipe.validates:
            rows, held = sampling.hold_out(rows, columns[0], seed)
            self.dev = self.train.only(held)
        self.train = self.train.only(rows)
        self.manifest = replace(
            self.manifest, heads=tuple(with_labels_of(rows, head) for head in self.manifest.heads)
        )

    def fit(self, checkpoints: Path | None = None) -> Model:
        heads = self.manifest.heads
        model: Model = build(self.manifest.recipe, heads)
        validation = self.dev.examples(heads) if self.dev else None
        model.fit(
            self.train.examples(heads), Job(self.manifest.seed, validation, self.files, checkpoints)
        )
        return model

    @cached_property
    def data(self) -> dict[str, str]:
        """Digests of all that it learns from."""
        files = (file for paths in self.files.values() for path in paths for file in files_in(path))
        return self.manifest.data | {
            "rows": content_digest(self.train.rows),
            "dev": content_digest(self.dev.rows) if self.dev else "",
            "files": fingerprint([sha256(file) for file in files if file.name != MANIFEST]),
        }

    @property
    def run(self) -> str:
        """A digest of the settings, the code and the data: nothing else is ever resumed."""
        return fingerprint([msgspec.to_builtins(self.manifest), self.data])

    def checkpoints(self, parent: Path) -> Path:
        return checkpoint_folder(parent, self.run)

    def save(self, out: Path) -> None:
        """Fit the model, unless `out` has this very one. A run that was stopped carries on."""
        if (out / MANIFEST).exists() and read_manifest(out).run == self.run:
            return
        started, checkpoints = time.monotonic(), self.checkpoints(out.parent)
        resumed = checkpoints.exists()
        model = self.fit(checkpoints)
        manifest = replace(
            self.manifest,
            data=self.data,
            run=self.run,
            posts=len(self.train.rows),
            seconds=round(time.monotonic() - started, 1),
            resumed=resumed,
        )
        save_model(model, manifest, self.files.get("view", []), out)
        shutil.rmtree(checkpoints, ignore_errors=True)


def checkpoint_folder(parent: Path, run: str) -> Path:
    """The folder for one run's checkpoints. Those of any other are deleted."""
    folder = parent / f".checkpoint-{run}"
    for stale in set(parent.glob(".checkpoint-*")) - {folder}:
        shutil.rmtree(stale)
    return folder


def with_labels_of(rows: pd.DataFrame, head: Head) -> Head:
    labels = tuple(sorted(rows[label_column(head.name)].dropna().unique()))
    positive = tuple(label for label in head.positive if label in labels)
    pooling = head.pooling if positive else "mean"  # with no positive label, no passage is worst
    return replace(head, labels=labels, positive=positive, pooling=pooling)


def save_model(model: Model, manifest: Manifest, view_files: Sequence[Path], out: Path) -> None:
    if isinstance(model, MultiHead):
        manifest = replace(manifest, heads=tuple(model.heads), passages=model.passages)
    with atomic(out) as draft:
        draft.mkdir()
        model.save(draft)
        if place := files_of(manifest.recipe.view, draft):
            link_tree(view_files[0], place)
        seal(draft, replace(manifest, **provenance()))


def reuse_weights(source: Path, manifest: Manifest, out: Path) -> None:
    """Make a model folder that has another's weights and its own settings."""
    own = {"system": manifest.system, "seed": manifest.seed, "recipe": manifest.recipe}
    with atomic(out) as draft:
        link_tree(source, draft)
        seal(draft, replace(read_manifest(source), seconds=0, **own))
