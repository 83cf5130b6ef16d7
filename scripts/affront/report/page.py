"""One self-contained HTML page from tables and figures. Every value is escaped."""

import base64
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from affront.evaluation.bootstrap import RESAMPLES
from affront.report.cells import cell, heading, with_intervals
from affront.report.styles import best_cells

DATA_FILES = ("templates/*",)
LONGEST_QUOTE = 400  # characters of a post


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
    environment.filters |= {"cell": cell, "heading": heading, "with_intervals": with_intervals}
    environment.tests["numeric"] = pd.api.types.is_numeric_dtype
    encoded = {name: base64.b64encode(image).decode() for name, image in images.items()}
    environment.globals |= {"tables": tables, "images": encoded}
    environment.globals |= {"best_cells": best_cells, "resamples": RESAMPLES}
    return environment.get_template(template).render(facts)


def read_images(folder: Path) -> dict[str, bytes]:
    return {path.stem: path.read_bytes() for path in sorted(folder.glob("*.png"))}
