"""The `score` target's section of the config."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from affront.training.options import as_list


class ScoreOptions(BaseModel):
    """Those of `affront score`. No path is checked here, since other targets read this too."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, defer_build=True)

    folder: Path | None = None
    out: Path = Path("results/scores")
    to: Literal["csv", "tsv", "xlsx", "json", "jsonl", "parquet"] | None = None
    model: str = "compact"
    policy: Path | None = None
    threshold: Annotated[float, Field(ge=0, le=1)] | None = None
    trust: Annotated[list[str], BeforeValidator(as_list)] = []
    text: str | None = None
