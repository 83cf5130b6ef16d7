"""A report's tables, on disk as TSV and LaTeX."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from affront.files import atomic
from affront.report import latex
from affront.report.cells import CORPUS_COLUMNS, P_VALUES
from affront.report.styles import CORPUS, Styles

TEXT_COLUMNS = (
    *("system", "rival", "title", "other_data", *CORPUS_COLUMNS),
    *("label", "class", "gold", "predicted", "state", "commit", "training_data", "version"),
)


def write_tsv(table: pd.DataFrame, path: Path, decimals: int = 4) -> None:
    """A p keeps four digits, however small it is."""
    p_values = {name: table[name].map("{:.4g}".format) for name in P_VALUES if name in table}
    with atomic(path) as draft:
        table.assign(**p_values).to_csv(draft, sep="\t", index=False, float_format=f"%.{decimals}f")


def write_tables(
    tables: Mapping[str, pd.DataFrame], folder: Path, styles: Styles = CORPUS, subject: str = ""
) -> None:
    """Tables with no rows are left out. With `subject`, two reports' LaTeX labels differ."""
    with atomic(folder) as draft:
        draft.mkdir()
        for name, table in tables.items():
            if len(table):
                write_tsv(table, draft / f"{name}.tsv", decimals=6)  # they are rounded again
        # From the TSV files, as the pages are, so that all round a figure in the same way.
        for name, table in read_tables(draft).items():
            if style := styles[name]:
                floats = latex.Table(table, style).floats(f"{subject}-{name}".lstrip("-"))
                (draft / f"{name}.tex").write_text(floats, encoding="utf-8")


def read_tables(folder: Path) -> dict[str, pd.DataFrame]:
    as_text = dict.fromkeys(TEXT_COLUMNS, str)
    return {
        path.stem: pd.read_csv(path, sep="\t", dtype=as_text, keep_default_na=False, na_values=[""])
        for path in folder.glob("*.tsv")
    }
