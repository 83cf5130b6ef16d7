"""A report's tables, on disk as TSV and LaTeX."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from affront.files import atomic

DECIMALS = 3


def write_tsv(table: pd.DataFrame, path: Path) -> None:
    with atomic(path) as draft:
        table.to_csv(draft, sep="\t", index=False, float_format="%.4f")


def write_tables(tables: Mapping[str, pd.DataFrame], folder: Path) -> None:
    """Tables with no rows are left out."""
    with atomic(folder) as draft:
        draft.mkdir()
        for name, table in tables.items():
            if len(table):
                write_tsv(table, draft / f"{name}.tsv")
                latex = table.to_latex(
                    index=False, escape=True, na_rep="--", float_format=f"%.{DECIMALS}f"
                )
                latex = latex.replace("−", "$-$").replace("×", r"$\times$")
                (draft / f"{name}.tex").write_text(latex, encoding="utf-8")


def read_tables(folder: Path) -> dict[str, pd.DataFrame]:
    as_text = dict.fromkeys(
        ("class", "commit", "training_data", "version", "gold", "predicted"), str
    )
    return {
        path.stem: pd.read_csv(path, sep="\t", dtype=as_text, keep_default_na=False, na_values=[""])
        for path in folder.glob("*.tsv")
    }
