"""A report's tables, on disk as TSV and LaTeX."""

from collections.abc import Callable, Mapping
from pathlib import Path

import pandas as pd

from affront.files import atomic

DECIMALS = 3
P_VALUES = ("p", "p_holm")


def p_value(p: float) -> str:
    return f"<{10**-DECIMALS}" if p < 10**-DECIMALS else f"{p:.{DECIMALS}f}"


def with_p_values(table: pd.DataFrame, spell: Callable[[float], str]) -> pd.DataFrame:
    """Rounding would make a small one 0, which no p is."""
    return table.assign(**{name: table[name].map(spell) for name in P_VALUES if name in table})


def write_tsv(table: pd.DataFrame, path: Path) -> None:
    with atomic(path) as draft:
        spelt = with_p_values(table, "{:.4g}".format)
        spelt.to_csv(draft, sep="\t", index=False, float_format="%.4f")


def write_tables(tables: Mapping[str, pd.DataFrame], folder: Path) -> None:
    """Tables with no rows are left out."""
    with atomic(folder) as draft:
        draft.mkdir()
        for name, table in tables.items():
            if len(table):
                write_tsv(table, draft / f"{name}.tsv")
                latex = with_p_values(table, p_value).to_latex(
                    index=False, escape=True, na_rep="--", float_format=f"%.{DECIMALS}f"
                )
                latex = latex.replace("−", "$-$").replace("×", r"$\times$").replace("<", "$<$")
                (draft / f"{name}.tex").write_text(latex, encoding="utf-8")


def read_tables(folder: Path) -> dict[str, pd.DataFrame]:
    as_text = dict.fromkeys(
        ("class", "commit", "training_data", "version", "gold", "predicted"), str
    )
    return {
        path.stem: pd.read_csv(path, sep="\t", dtype=as_text, keep_default_na=False, na_values=[""])
        for path in folder.glob("*.tsv")
    }
