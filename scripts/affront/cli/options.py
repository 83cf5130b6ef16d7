"""Options that several commands have."""

from pathlib import Path
from typing import Annotated

from typer import Option

Text = Annotated[
    str | None, Option(metavar="COLUMN", help="The posts' column, by name, dotted path or number.")
]
Sheet = Annotated[str | None, Option(help="The sheet of a workbook that has several.")]
Encoding = Annotated[str | None, Option(help="If not UTF-8, UTF-16 or Windows-1252.")]
Header = Annotated[
    bool | None, Option("--header/--no-header", help="Whether the file names its columns.")
]
Force = Annotated[bool, Option("--force", help="Replace output that exists.")]
Threshold = Annotated[
    float | None,
    Option(help="Flag the posts whose score reaches this, not by the model's own rule."),
]
PolicyFile = Annotated[
    Path | None,
    Option(
        "--policy",
        metavar="FILE",
        help="A community's rules in TOML: thresholds, the queue's order, and lists of words.",
    ),
]
Trust = Annotated[
    list[str] | None,
    Option(metavar="MODULE:CLASS", help="A class of your own that the model folder may run."),
]
