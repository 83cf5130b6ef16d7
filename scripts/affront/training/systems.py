"""A system is data: it is trained, reuses another's weights, combines others, or is adopted."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

from affront.corpora.assets import Source
from affront.models.manifest import Settings, View

Cost = Literal["light", "kernel", "recurrent", "finetune"]
NEURAL = {"recurrent", "finetune"}


@dataclass(frozen=True, kw_only=True)
class System:
    tasks: tuple[str, ...]  # the heads of OLID, or of its pre-training corpus, that it is run on
    settings: Settings = field(default_factory=dict)
    share: float | None = None  # for a point of a learning curve: of the training posts


@dataclass(frozen=True, kw_only=True)
class Trained(System):
    model: str  # a name in affront.models.classes, or "package.module:Class"
    view: View = "text"
    on_task: dict[str, Settings] = field(default_factory=dict)  # settings that differ by task
    set_by_user: frozenset[str] = frozenset()  # those of the settings that the config changed
    seeds: Literal["one", "seeds", "finetune_seeds"] = "seeds"  # one, or the config key
    cost: Cost = "light"
    multitask: bool = False  # one model serves all its tasks, and is calibrated on dev
    validates: bool = False  # it stops early on dev
    trains_on_dev: bool = False  # as a shared task's entrants could; it is scored on test alone
    lexicons: Source | None = None
    onnx: bool = False  # once trained, it predicts on the CPU
    pretrained_as: str | None = None  # a system, trained on emotions, whose weights it starts from
    teacher: str | None = None  # a system whose soft labels it learns from
    teaches: int | None = None  # how many posts it labels as a teacher; by default all
    panel: tuple[str, ...] = ()  # with these teachers, it learns from every corpus
    on_own_posts: str | None = None  # the system whose recipe it follows on a user's own labels
    off_olid: str | None = None  # the system that stands in for it on any other corpus
    other_data: str = ""  # for reports: what its pretrained models learned offence from


@dataclass(frozen=True, kw_only=True)
class Reused(System):
    source: str


@dataclass(frozen=True, kw_only=True)
class Combined(System):
    members: tuple[str, ...]
    model: str = "vote"


@dataclass(frozen=True, kw_only=True)
class Adopted(System):
    """Predictions that were made elsewhere."""

    file: str

    def path(self, corpus: str, task: str) -> str:
        return self.file.replace("{corpus}", corpus).replace("{task}", task)


def changed(row: Trained, settings: Settings, **fields: Any) -> Trained:
    return replace(row, settings=row.settings | settings, **fields)
