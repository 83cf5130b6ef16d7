"""A head is one question that a model answers about a post. Corpora and models both have them."""

from typing import Literal

from msgspec import Struct


class Condition(Struct, frozen=True):
    head: str
    label: str


class Head(Struct, frozen=True):
    """Its labels exclude each other. Questions that do not, such as categories, are a head each."""

    name: str  # as in file names
    labels: tuple[str, ...]  # sorted
    positive: tuple[str, ...] = ()  # the labels that call for review
    threshold: float | None = None  # on their total probability; None keeps the model's own label
    under: Condition | None = None  # it applies only to posts that another head gives this label
    column: str | None = None  # its name in scored output, where the model has several heads
    pooling: Literal["max", "mean"] = "mean"  # over a long post's passages: the worst one, or all
    category: bool = False  # a kind of harm, scored beside the first head, on its own worst passage
