"""What config.yaml may hold. Values are coerced, since `--config` delivers them as strings."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, FilePath, NonNegativeInt, PositiveInt

from affront.corpora.assets import PIVOTS
from affront.training.translation.settings import Translation as Translation

Share = Annotated[float, Field(gt=0, le=1)]
Positive = Annotated[float, Field(gt=0)]
Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9][\w-]*$")]
Seeds = Annotated[list[NonNegativeInt], Field(min_length=1)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, defer_build=True)


class SystemSettings(Section):
    """Every setting that some system has. The catalogue says which has which, and the defaults."""

    pooling: Literal["sum", "mean"] | None = None
    scaling: Literal["zscore", "minmax", "none"] | None = None
    resampling: Literal["over", "under", "none"] | None = None
    options: dict[str, Any] | None = None
    paraphrases: list[Literal[PIVOTS]] | None = None  # type: ignore[valid-type]
    encoders: Annotated[list[str], Field(min_length=1)] | None = None
    epochs: PositiveInt | None = None
    max_steps: PositiveInt | None = None
    learning_rate: Positive | None = None
    layer_decay: Share | None = None
    frozen_share: Annotated[float, Field(ge=0, lt=1)] | None = None
    batch_size: PositiveInt | None = None
    max_length: Annotated[int, Field(ge=8, le=512)] | None = None
    character_size: PositiveInt | None = None
    hidden_size: PositiveInt | None = None
    layers: PositiveInt | None = None
    dropout: Annotated[float, Field(ge=0, lt=1)] | None = None
    patience: PositiveInt | None = None
    noise: Annotated[float, Field(ge=0, le=1)] | None = None
    lessons: bool | None = None
    penalty: Positive | None = None


class OwnSystem(Section):
    encoder: str | None = None
    model_class: Annotated[str, Field(pattern=r"^[\w.]+:\w+$")] | None = Field(None, alias="class")
    predictions: str | None = None
    view: Literal["text", "tokens", "vectors"] = "text"
    tasks: list[Literal["a", "b", "c"]] = ["a"]
    settings: dict[str, Any] = {}
    compare_with: str | None = None


class OwnDataset(Section):
    file: FilePath
    text: str | None = None
    label: str
    positive: list[str] | str | None = None
    group: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    systems: list[str] | None = None
    encoder: str | None = None
    folds: Annotated[int, Field(ge=2, le=20)] = 5
    min_recall: Share | None = None
    min_precision: Share | None = None
    review_share: Share | None = None

    def targets(self) -> dict[str, float | None]:
        return self.model_dump(include={"min_recall", "min_precision", "review_share"})

    def reading(self) -> dict[str, Any]:
        """What preparing it depends on: another target or system does not read the file again."""
        return self.model_dump(exclude={"file", "systems", "encoder", *self.targets()})


class Config(Section):
    systems: list[str]
    beyond: list[str]
    seeds: Seeds
    finetune_seeds: Seeds
    vectors: str
    small_encoder: str
    translation: Translation
    emotions: FilePath | None = None
    learning_curve: list[str]
    jamming: list[str]
    disguises: list[str]
    audit: list[str]
    comparisons: list[tuple[str, str]]
    settings: dict[str, SystemSettings]
    own_systems: dict[Name, OwnSystem]
    datasets: dict[Name, OwnDataset]
    device: Literal["auto", "cpu", "cuda", "mps"] = "auto"
    gpu_partition: str | None = None
