"""One self-contained HTML page from tables and figures. Every value is escaped."""

import base64
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from affront.report.tables import DECIMALS, P_VALUES, p_value

DATA_FILES = ("templates/*",)
LONGEST_QUOTE = 400  # characters of a post
HEADINGS = {
    "macro_f1": "macro-F1",
    "paper_f1": "paper's F1",
    "paper_accuracy": "paper's accuracy",
    "p_holm": "p (Holm)",
    "f1": "F1",
    "auc": "AUC",
}


def heading(column: str) -> str:
    """The two ends of an interval follow the column that they belong to."""
    ends = {"low": "95% from", "high": "to"}
    return ends.get(column.rpartition("_")[2]) or HEADINGS.get(column, column.replace("_", " "))


def cell(value: Any, column: str = "") -> str:
    if pd.isna(value):
        return ""
    if column in P_VALUES:
        return p_value(value)
    if column == "threshold":  # in full, so that it can be given to --threshold
        return f"{value:.6f}".rstrip("0").ljust(DECIMALS + 2, "0")
    return f"{value:.{DECIMALS}f}" if isinstance(value, float) else str(value)


def with_intervals(table: pd.DataFrame, gap: str = "\n") -> pd.DataFrame:
    """As text, with each interval in the cell of its figure, which it follows."""
    cells = table.apply(lambda column: column.map(lambda value: cell(value, column.name)))
    for name, low, high in zip(table, table.columns[1:], table.columns[2:], strict=False):
        if low in ("low", f"{name}_low"):
            joined = cells[name] + f"{gap}(" + cells.pop(low) + " to " + cells.pop(high) + ")"
            cells[name] = joined.where(cells[name] != "", "")
    return cells


def render(
    template: str, tables: Mapping[str, pd.DataFrame], images: Mapping[str, bytes], **facts: Any
) -> str:
    """`images` are PNG files."""
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["cell"] = cell
    environment.filters["heading"] = heading
    environment.tests["numeric"] = pd.api.types.is_numeric_dtype
    encoded = {name: base64.b64encode(image).decode() for name, image in images.items()}
    environment.globals |= {"tables": tables, "images": encoded}
    return environment.get_template(template).render(facts)
