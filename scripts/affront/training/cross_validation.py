"""Training one system on a user's labels. Each post is predicted by a model that never saw it."""

import shutil
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from msgspec.structs import replace

from affront.corpora.parts import content_digest
from affront.errors import AffrontError
from affront.evaluation.predictions import as_table, read_predictions, write_predictions
from affront.files import atomic, fingerprint
from affront.heads import Head
from affront.models.base import Predictor
from affront.models.folder import open_model
from affront.models.manifest import Manifest
from affront.training.fitting import Training, Viewed
from affront.training.labelled_posts import NEVER_HELD_OUT, LabelledPosts

Tables = dict[str, pd.DataFrame]  # predictions, by head


def with_paraphrases(data: LabelledPosts, paraphrases: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """The posts to take a view of. A paraphrase has its original's id and fold, and follows it."""
    return pd.concat([data.posts, *paraphrases], ignore_index=True)


def cross_validate(
    manifest: Manifest,
    data: LabelledPosts,
    viewed: Viewed,
    files: Mapping[str, Sequence[Path]],
    model: Path,
    advance: Callable[[], None] = lambda: None,
    threads: int = 1,
) -> Tables:
    """Save a model of all the training posts as `model`. It predicts those that are in no fold.

    With several `threads`, so many models are fitted at once. Each finished fold is kept beside
    it, under a digest of all that went into it.
    """
    manifest = replace(manifest, heads=data.facts.heads)
    train, originals = viewed.rows[viewed.rows["split"] == "train"], viewed.rows[: len(data.posts)]

    def fit_fold(fold: int) -> Tables:
        training = Training(manifest, viewed.only(train[train["fold"] != fold]), files=files)
        held = viewed.only(originals[originals["fold"] == fold])
        tables = predict_fold(training, held, model.with_name(f".fold{fold}"))
        advance()
        return tables

    jobs = [partial(fit_fold, fold) for fold in sorted(set(train["fold"]) - {NEVER_HELD_OUT})]
    final_fit = partial(Training(manifest, viewed.only(train), files=files).save, model)
    *found, _ = Parallel(threads, prefer="threads")(delayed(job)() for job in (*jobs, final_fit))
    if len(others := originals[originals["split"] != "train"]):
        final = open_model(model, trust=[manifest.recipe.model])
        found.append(predict(final, viewed.only(others), manifest))
    advance()
    return {head.name: pd.concat(one[head.name] for one in found) for head in manifest.heads}


def predict_fold(training: Training, held: Viewed, folder: Path) -> Tables:
    done = folder / fingerprint([training.run, content_digest(held.rows)])
    if not done.exists():
        tables = predict(training.fit(training.checkpoints(folder)), held, training.manifest)
        shutil.rmtree(folder, ignore_errors=True)
        write_tables(tables, done)
    return read_tables(done, training.manifest.heads)


def predict(model: Predictor, posts: Viewed, manifest: Manifest) -> Tables:
    predicted = model.predict_heads(posts.posts)
    for head in manifest.heads:
        if strange := set(np.unique(predicted[head.name].labels)) - set(head.labels):
            raise AffrontError(
                f"{manifest.system} predicts '{min(strange)}', which is none of your labels"
            )
    return {head: as_table(posts.rows, found) for head, found in predicted.items()}


def write_tables(tables: Tables, folder: Path) -> None:
    with atomic(folder) as draft:
        for head, table in tables.items():
            write_predictions(table, draft / f"{head}.tsv")


def read_tables(folder: Path, heads: Sequence[Head]) -> Tables:
    return {head.name: read_predictions(folder / f"{head.name}.tsv") for head in heads}
