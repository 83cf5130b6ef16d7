"""What a model folder says of itself, in manifest.json."""

from collections.abc import Iterator
from typing import Any, Literal

from msgspec import Struct

from affront.heads import Head

FORMAT = 2

Settings = dict[str, Any]
View = Literal["text", "tokens", "vectors", "states"]


class Pretrained(Struct, frozen=True, omit_defaults=True):
    name: str
    revision: str | None = None

    def __str__(self) -> str:
        return f"{self.name}@{self.revision}" if self.revision else self.name


class Recipe(Struct, frozen=True, omit_defaults=True):
    """Every choice that a model depends on, those of the models that it builds on included."""

    model: str  # one of affront's classes, or a user's "package.module:Class"
    view: View = "text"  # the form in which it takes a post
    settings: Settings = {}  # the keywords of its class
    encoders: tuple[Pretrained, ...] = ()
    vectors: Pretrained | None = None
    paraphrases: tuple[str, ...] = ()  # the pivot languages of its back-translations
    translator: Settings | None = None
    share: float | None = None  # of the training posts, for a learning curve
    merge_rarest_into: int | None = None  # the rank of the label that takes the rarest one's posts
    validates: bool = False  # it stops early on validation posts
    trains_on_dev: bool = False  # so it has no dev scores
    members: tuple[Recipe, ...] = ()  # of a vote
    pretrained_as: Recipe | None = None
    emotions: str | None = None  # the user's own file of pre-training posts
    teacher: Recipe | None = None
    soft_labels: int | None = None  # how many posts the teacher labels; by default all
    panel: tuple[Recipe, ...] = ()  # the teachers of a model that learns from many corpora

    def with_parts(self) -> Iterator[Recipe]:
        yield self
        for part in (*self.members, *self.panel, self.teacher, self.pretrained_as):
            if part:
                yield from part.with_parts()


class Passages(Struct, frozen=True):
    """How a long post is cut.

    The worst of many harmless passages scores higher than one of them does, by chance. So
    `discount` is taken off its log-odds for each doubling of their number, up to a limit.
    """

    length: Literal["tweet", "phrase"]
    discount: float
    max_discount: float


class Manifest(Struct, frozen=True, kw_only=True):
    format: int = FORMAT

    # Known before training.
    system: str
    dataset: str
    seed: int
    recipe: Recipe
    heads: tuple[Head, ...]
    languages: tuple[str, ...]  # those that it reads; with none, no post is marked as foreign

    # How it reads a post.
    passages: Passages | None = None  # None: the model takes it whole
    quotes: Literal["own_words", "apart"] = "own_words"  # whether quoted text is the author's

    # Each file's checksum.
    files: dict[str, str] = {}
    documents: dict[str, str | None] = {}  # for people: the model opens without them

    # What made it.
    findings: tuple[str, ...] = ()
    at_chance: bool = False  # on its training labels, it did no better
    posts: int = 0
    data: dict[str, str] = {}  # digests
    code: str = ""
    run: str = ""
    seconds: float = 0
    resumed: bool = False
    commit: str = ""
    versions: dict[str, str] = {}
    processor: str = ""
    gpu: str | None = None
    threads: int = 0
