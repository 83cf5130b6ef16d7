"""One self-contained HTML page from tables and figures. Every value is escaped."""

import base64
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from affront.files import write_text
from affront.report.tables import DECIMALS

DATA_FILES = ("templates/*",)
HEADINGS = {
    "macro_f1": "macro-F1",
    "paper_f1": "paper's F1",
    "paper_accuracy": "paper's accuracy",
    "p_holm": "p (Holm)",
    "f1": "F1",
}


def heading(column: str) -> str:
    """The two ends of an interval follow the column that they belong to."""
    ends = {"low": "95% from", "high": "to"}
    return ends.get(column.rpartition("_")[2]) or HEADINGS.get(column, column.replace("_", " "))


def cell(value: Any) -> str:
    if pd.isna(value):
        return ""
    return f"{value:.{DECIMALS}f}" if isinstance(value, float) else str(value)


def write_page(
    template: str, tables: Mapping[str, pd.DataFrame], figures: Path, out: Path, **facts: Any
) -> None:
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
    images = {
        path.stem: base64.b64encode(path.read_bytes()).decode() for path in figures.glob("*.png")
    }
    environment.globals |= {"tables": tables, "images": images}
    write_text(out, environment.get_template(template).render(facts))
