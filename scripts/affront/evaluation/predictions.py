"""The one prediction file: `split`, `id`, `label` and, where the model has them, `p_<LABEL>`."""

from pathlib import Path

import pandas as pd

from affront.corpora.parts import KEY
from affront.files import atomic
from affront.models.base import Predictions

PROBABILITY = "p_"


def as_table(posts: pd.DataFrame, predicted: Predictions) -> pd.DataFrame:
    probabilities = {PROBABILITY + label: p for label, p in predicted.probabilities.items()}
    return posts[KEY].assign(label=predicted.labels, **probabilities)


def from_table(table: pd.DataFrame) -> Predictions:
    columns = (name for name in table if name.startswith(PROBABILITY))
    probabilities = {name.removeprefix(PROBABILITY): table[name].to_numpy() for name in columns}
    return Predictions(table["label"].to_numpy(object), probabilities)


def write_predictions(table: pd.DataFrame, path: Path, decimals: int = 6) -> None:
    # With no time stamp in the archive, the same predictions give the same bytes.
    compression = {"method": "gzip", "mtime": 0} if path.suffix == ".gz" else None
    with atomic(path) as draft:
        table.to_csv(
            draft, sep="\t", index=False, float_format=f"%.{decimals}f", compression=compression
        )


def read_predictions(path: Path) -> pd.DataFrame:
    as_text = dict.fromkeys(("split", "id", "label"), str)
    return pd.read_csv(path, sep="\t", dtype=as_text, na_filter=False)
