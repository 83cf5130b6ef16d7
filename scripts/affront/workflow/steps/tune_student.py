"""Fine-tune the default model's encoder on all corpora. A run that was stopped carries on."""

import shutil
from pathlib import Path

import pandas as pd

from affront.files import atomic, files_in, fingerprint, sha256, write_json
from affront.models.manifest import Settings
from affront.training.fitting import checkpoint_folder
from affront.training.moderation.student import TEACHERS, Student
from affront.training.neural.export import check_exportable
from affront.workflow.steps.command import run


def main(
    settings: Settings,
    seed: int,
    code: str,
    encoder: Path,
    posts: Path,
    teachers: list[str],
    labels: list[Path],
    out: Path,
) -> None:
    check_exportable(encoder)
    data = [sha256(file) for path in (encoder, posts, *labels) for file in files_in(path)]
    checkpoints = checkpoint_folder(out.parent, fingerprint([settings, seed, code, data]))
    taught = dict(zip(teachers, map(pd.read_parquet, labels), strict=True))
    tuned = Student(**settings).tune(
        encoder, pd.read_parquet(posts), taught, seed, checkpoints / "student.pt"
    )
    with atomic(out) as draft:
        tuned.save(draft)
        write_json(draft / TEACHERS, teachers)
    shutil.rmtree(checkpoints, ignore_errors=True)


if __name__ == "__main__":
    run(main)
