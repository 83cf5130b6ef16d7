"""The one prediction file: `split`, `id`, `label` and, where the model has them, `p_<LABEL>`."""

from pathlib import Path

import pandas as pd

from affront.files import atomic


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
