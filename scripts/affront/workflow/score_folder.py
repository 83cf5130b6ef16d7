"""The `score` target's section of the config."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, PositiveInt

from affront.tables.formats import READABLE, WRITABLE
from affront.training.options import as_list

# No shell expands a ~ in a config.
UserPath = Annotated[Path, AfterValidator(lambda path: path.expanduser())]
OneOrMore = Annotated[list[str], BeforeValidator(as_list)]


class ScoreOptions(BaseModel):
    """Mostly those of `affront score`. No path is checked here: every target reads the config."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, defer_build=True)

    folder: UserPath | None = None
    files: OneOrMore = []  # patterns, such as *.log
    out: UserPath | None = None
    to: Literal[WRITABLE] | None = None  # type: ignore[valid-type]
    force: bool = False

    model: str = "compact"
    policy: UserPath | None = None
    threshold: Annotated[float, Field(ge=0, le=1)] | None = None
    trust: OneOrMore = []

    text: str | None = None
    explain: bool = False
    top: PositiveInt | None = None
    raw: bool = False
    format: Literal[READABLE] | None = None  # type: ignore[valid-type]
    sheet: str | None = None
    encoding: str | None = None
    header: bool | None = None
