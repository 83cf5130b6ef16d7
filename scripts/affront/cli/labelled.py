"""Options of the commands that read labelled posts."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Files = Annotated[list[Path], Argument(metavar="FILE...", help="Tables with some rows labelled.")]
Label = Annotated[
    list[str],
    Option(metavar="COLUMN", help="The labels' column. A blank is unknown. Repeat it for several."),
]
Positive = Annotated[
    list[str] | None,
    Option(metavar="VALUE", help="A label that calls for review. Repeat it for several."),
]
