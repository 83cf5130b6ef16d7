"""What a report on a corpus is asked to show."""

from msgspec import Struct

from affront.evaluation.entries import Entry
from affront.models.manifest import Recipe


class Contents(Struct, kw_only=True):
    entries: list[Entry]
    recipes: dict[str, Recipe]  # today's, by entry: a result that was made with another is stale
    comparisons: list[tuple[str, str]]  # pairs of systems
    checksums: dict[str, str]  # of the data files
    is_sample: bool  # the demo's scores say nothing about the papers
    corpus: str = "olid"  # the demo's sample stands for OLID too
    title: str = ""  # a citation, or the names of a user's files
    other_data: dict[
        str, str
    ] = {}  # by system: the labelled data that it learned from besides this corpus
