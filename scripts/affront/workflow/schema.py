"""What config.yaml may hold. Values are coerced, since `--config` delivers them as strings."""

from typing import Annotated, Any, Literal, Self, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Discriminator,
    Field,
    FilePath,
    NonNegativeInt,
    PositiveInt,
    Tag,
    model_validator,
)

from affront.corpora.assets import MULTILINGUAL_MINILM
from affront.corpora.olid import OFFENCE, TASKS
from affront.corpora.registry import CORPORA
from affront.errors import AffrontError
from affront.files import sha256
from affront.papers.ltl_ude.systems import PIVOTS
from affront.training.options import Layout, Target, TargetName, as_list
from affront.training.systems import NEURAL
from affront.training.translation.settings import Translation as Translation
from affront.workflow.catalogue import LAPTOP, Catalogue
from affront.workflow.score_folder import ScoreOptions

BLENDED = ("labels", "compact-olid", "toxic-bert")
Share = Annotated[float, Field(gt=0, le=1)]
Positive = Annotated[float, Field(gt=0)]
Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9][\w-]*$")]
Seeds = Annotated[list[NonNegativeInt], Field(min_length=1)]


def as_texts(value: Any) -> list[str]:
    """A label may well arrive as a number or a boolean."""
    return list(map(str, as_list(value)))


def or_default(systems: list[str]) -> list[str]:
    return list(dict.fromkeys(systems or LAPTOP))


OneOrMore = BeforeValidator(as_texts)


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
    vocabulary: Annotated[int, Field(ge=20_000)] | None = None
    posts_per_corpus: PositiveInt | None = None
    hard_post_repeats: NonNegativeInt | None = None
    left_out: list[Literal[tuple(CORPORA)]] | None = None  # type: ignore[valid-type]
    pretrained_share: Annotated[float, Field(ge=0, lt=1)] | None = None
    blend: Annotated[dict[Literal[BLENDED], Positive], Field(min_length=3)] | None = None  # type: ignore[valid-type]


class OwnSystem(Section):
    encoder: str | None = None
    model_class: Annotated[str, Field(pattern=r"^[\w.]+:\w+$")] | None = Field(None, alias="class")
    predictions: str | None = None
    view: Literal["text", "tokens", "vectors"] = "text"
    tasks: list[Literal[TASKS]] = [OFFENCE.name]  # type: ignore[valid-type]
    settings: dict[str, Any] = {}
    compare_with: str | None = None


class Columns(Section):
    """What a user's labelled files hold, and how they are read."""

    label: Annotated[list[str], Field(min_length=1), OneOrMore]
    text: str | None = None
    positive: Annotated[list[str], OneOrMore] = []
    group: str | None = None
    split: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    header: bool | None = None

    def layout_with(self, **more: Any) -> Layout:
        same = self.model_dump(include=Columns.model_fields.keys() - {"label", "positive"})
        return Layout(labels=tuple(self.label), positive=tuple(self.positive), **same, **more)


class Files(Section):
    file: Annotated[list[FilePath], Field(min_length=1), OneOrMore]
    test: Annotated[list[FilePath], OneOrMore] = []

    def digests(self) -> list[list[str]]:
        return [list(map(sha256, files)) for files in (self.file, self.test)]


class TrainingOptions(Columns):
    """Those of `affront train`."""

    systems: Annotated[list[str], OneOrMore, AfterValidator(or_default)] = list(LAPTOP)
    encoder: str | None = None
    folds: Annotated[int, Field(ge=2, le=20)] = 5
    min_recall: Share | None = None
    min_precision: Share | None = None
    review_share: Share | None = None

    @model_validator(mode="after")
    def has_one_target(self) -> Self:
        if sum(map(bool, (self.min_recall, self.min_precision, self.review_share))) > 1:
            raise AffrontError("give only one of min_recall, min_precision and review_share")
        return self

    @property
    def target(self) -> Target | None:
        names = get_args(TargetName)
        return next((Target(name, value) for name in names if (value := getattr(self, name))), None)

    def layout(self, catalogue: Catalogue) -> Layout:
        costs = {cost for name in self.systems for cost in catalogue.costs(name, False)}
        return self.layout_with(folds=self.folds, costly=bool(costs & NEURAL))


class OwnDataset(TrainingOptions, Files):
    """An entry of `datasets`."""


class OwnCorpus(Columns, Files):
    """A user's files in an experiment."""

    label: Annotated[list[str], Field(min_length=1, max_length=1), OneOrMore]
    name: Name | None = None
    id: str | None = None
    language: Annotated[list[str], OneOrMore] = []

    def layout(self) -> Layout:
        return self.layout_with(id=self.id)


NamedOrOwn = Annotated[
    Annotated[str, Tag("name")] | Annotated[OwnCorpus, Tag("files")],
    Discriminator(lambda corpus: "files" if isinstance(corpus, dict | OwnCorpus) else "name"),
]


class Experiment(Section):
    corpora: Annotated[list[NamedOrOwn], Field(min_length=1), BeforeValidator(as_list)]
    systems: Annotated[list[str], OneOrMore] = ["logreg", "svm", "linear"]
    compare_with: str | None = None
    cross_test: bool = True


class Config(Section):
    systems: list[str]
    beyond: list[str]
    seeds: Seeds
    finetune_seeds: Seeds
    vectors: str
    small_encoder: str
    multilingual_encoder: str = MULTILINGUAL_MINILM
    translation: Translation
    emotions: FilePath | None = None
    learning_curve: list[str]
    jamming: list[str]
    disguises: list[str]
    audit: list[str]
    comparisons: list[tuple[str, str]]
    settings: dict[str, SystemSettings]
    own_systems: dict[Name, OwnSystem]
    experiments: dict[Name, Experiment] = {}
    datasets: dict[Name, OwnDataset]
    score: ScoreOptions = Field(default_factory=ScoreOptions)
    device: Literal["auto", "cpu", "cuda", "mps"] = "auto"
    gpu_partition: str | None = None

    @property
    def compare_with(self) -> dict[str, str]:
        own = self.own_systems.items()
        return {name: system.compare_with for name, system in own if system.compare_with}

    def with_rivals(self, systems: list[str]) -> list[str]:
        """The systems, and those that they are compared with."""
        rivals = [
            self.own_systems[name].compare_with for name in systems if name in self.own_systems
        ]
        more = [rival for rival in rivals if rival and rival not in systems]
        return self.with_rivals([*systems, *more]) if more else systems
