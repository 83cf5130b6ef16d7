"""Train one system with one seed, and save it as a model folder."""

import logging
import shutil
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd

from affront.corpora.parts import content_digest, label_column, read_parts
from affront.files import atomic, files_in, fingerprint, link_tree, sha256, write_text
from affront.models.base import Examples, Job
from affront.models.folder import MANIFEST, build, read_manifest, seal
from affront.provenance import provenance
from affront.training import selection
from affront.workflow.steps.command import Settings, run
from affront.workflow.views import read_views


def main(
    settings: Settings,
    code: str,
    posts: list[Path],
    views: list[Path],
    dev: list[Path],
    dev_views: list[Path],
    vectors: list[Path],
    encoders: list[Path],
    lexicons: list[Path],
    source: list[Path],
    soft_labels: list[Path],
    out: Path,
) -> None:
    started = time.monotonic()
    recipe, tasks, seed = settings["recipe"], settings["tasks"], settings["seed"]
    files = {
        "encoders": encoders,
        "lexicons": lexicons,
        "source": source,
        "soft_labels": soft_labels,
    }
    rows = choose_rows(read_parts(posts), label_column(tasks[0]), recipe, seed)
    inputs = read_views(recipe["view"], views, posts)
    validation = None
    if dev:
        held = read_parts(dev).query("split == 'dev'").dropna(subset=label_column(tasks[0]))
        validation = examples(held, read_views(recipe["view"], dev_views, dev), tasks)
    elif recipe.get("validates"):
        rows, held = selection.hold_out(rows, label_column(tasks[0]), seed)
        validation = examples(held, inputs, tasks)

    data = {"train": content_digest(read_parts(posts[:1])), "rows": content_digest(rows)}
    others = [*dev, *vectors, *(path for paths in files.values() for path in paths)]
    data["files"] = fingerprint(
        [sha256(file) for path in others for file in files_in(path) if file.name != MANIFEST]
    )
    run_id = fingerprint([settings, code, data])
    if (out / MANIFEST).exists() and read_manifest(out).get("run") == run_id:
        return  # another copy of this job has just done the work
    checkpoints = out.with_name(f".checkpoint-{run_id}")
    for stale in set(out.parent.glob(".checkpoint-*")) - {checkpoints}:
        shutil.rmtree(stale)
    resumed = checkpoints.exists()

    classes = {task: sorted(rows[label_column(task)].dropna().unique()) for task in tasks}
    model = build(recipe["model"], recipe["settings"], classes)
    model.fit(examples(rows, inputs, tasks), Job(seed, validation, files, checkpoints))

    write_text(out.with_name("training-ids.txt"), "".join(rows["id"] + "\n"))
    with atomic(out) as draft:
        draft.mkdir()
        model.save(draft)
        for folder in vectors:
            link_tree(folder, draft / "vectors")
        facts = {"classes": classes, "code": code, "data": data, "run": run_id, "posts": len(rows)}
        timing = {"seconds": round(time.monotonic() - started, 1), "resumed": resumed}
        seal(draft, settings | facts | timing | provenance())
    shutil.rmtree(checkpoints, ignore_errors=True)


def choose_rows(posts: pd.DataFrame, label: str, recipe: Settings, seed: int) -> pd.DataFrame:
    rows = posts.dropna(subset=label)
    if share := recipe.get("share"):
        rows = selection.take_share(rows, label, share, seed)
    if into := recipe.get("merge_rarest_into"):
        rows = rows.assign(**{label: selection.merge_rarest(rows[label], into)})
    return rows


def examples(rows: pd.DataFrame, inputs: np.ndarray, tasks: list[str]) -> Examples:
    levels = {task: rows[label_column(task)].to_numpy(object, na_value=None) for task in tasks}
    return Examples(inputs[rows.index], levels)


def show_warnings() -> None:
    """Only standard error goes to the log, and only warnings go to the screen."""
    screen = logging.StreamHandler(sys.stdout)
    screen.setLevel(logging.WARNING)
    screen.setFormatter(logging.Formatter("warning: %(message)s"))
    logging.getLogger("affront").addHandler(screen)
    sys.stdout = sys.stderr


if __name__ == "__main__":
    show_warnings()
    run(main)
