"""How a table's headings and values are spelt, on a page and in LaTeX alike."""

from typing import Any

import pandas as pd

DECIMALS = 3
P_VALUES = ("p", "p_holm")
HEADINGS = {
    "macro_f1": "macro-F1",
    "paper_f1": "paper's F1",
    "paper_accuracy": "paper's accuracy",
    "p_holm": "p (Holm)",
    "f1": "F1",
    "auc": "AUC",
    "olid": "OLID",
    "offenseval2020-ar": "OffensEval Arabic",
    "offenseval2020-da": "OffensEval Danish",
    "offenseval2020-el": "OffensEval Greek",
    "offenseval2020-tr": "OffensEval Turkish",
    "jam100": "all jammed",
}
CORPUS_COLUMNS = ("corpus", "trained_on", "tested_on")


def heading(column: str) -> str:
    """The two ends of an interval follow the column that they belong to."""
    ends = {"low": "95% from", "high": "to"}
    return ends.get(column.rpartition("_")[2]) or HEADINGS.get(column, column.replace("_", " "))


def p_value(p: float) -> str:
    """Rounding would make a small one 0, which no p is."""
    return f"<{10**-DECIMALS}" if p < 10**-DECIMALS else f"{p:.{DECIMALS}f}"


def cell(value: Any, column: str = "") -> str:
    if pd.isna(value):
        return ""
    if column in CORPUS_COLUMNS:
        return HEADINGS.get(value, value)
    if not isinstance(value, float):
        return str(value)
    if column in P_VALUES:
        return p_value(value)
    if column == "threshold":  # in full, so that it can be given to --threshold
        return f"{value:.6f}".rstrip("0").ljust(DECIMALS + 2, "0")
    if column in ("seeds", "posts"):  # counts, or their means over seeds
        return f"{value:.1f}".removesuffix(".0")
    return f"{value:z.{DECIMALS}f}"


def as_text(table: pd.DataFrame) -> pd.DataFrame:
    spelt = {name: [cell(value, name) for value in column] for name, column in table.items()}
    return pd.DataFrame(spelt, table.index, dtype=str)


def intervals(table: pd.DataFrame) -> dict[str, tuple[str, str]]:
    """The columns of each figure's interval, which follow it."""
    return {
        name: (low, high)
        for name, low, high in zip(table, table.columns[1:], table.columns[2:], strict=False)
        if low in ("low", f"{name}_low", f"{name.partition('_')[0]}_low")
    }


def with_intervals(table: pd.DataFrame, gap: str = "\n") -> pd.DataFrame:
    """As text, with each interval in the cell of its figure."""
    cells = as_text(table)
    for name, (low, high) in intervals(table).items():
        lows, highs = cells.pop(low), cells.pop(high)
        cells[name] += (f"{gap}(" + lows + " to " + highs + ")").where(lows != "", "")
    return cells
