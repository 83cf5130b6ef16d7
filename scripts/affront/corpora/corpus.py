"""What the registry knows of a public data set."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from affront.corpora.assets import Source
from affront.errors import AffrontError
from affront.heads import Head

if TYPE_CHECKING:  # planning a run reads the registry, and has no use for pandas
    import pandas as pd


@dataclass(frozen=True)
class Meaning:
    """What each value in one of the publisher's columns means for a head. None is unknown."""

    column: str
    labels: Mapping[str, str | None]


@dataclass(frozen=True)
class Corpus:
    name: str
    citation: str
    source: Source  # assets.tsv has each file's URLs and terms
    reader: Callable[
        ..., "pd.DataFrame"
    ]  # from the files to `split`, `id`, `text` and their labels
    splits: tuple[str, ...]
    meanings: Mapping[Head, Meaning] = field(default_factory=dict)
    languages: tuple[str, ...] = ("en",)

    @property
    def heads(self) -> dict[str, Head]:
        return {head.name: head for head in self.meanings}

    def read(self, files: Sequence[Path]) -> "pd.DataFrame":
        """The posts, with a label column for each head in place of the publisher's."""
        posts = self.reader(*files)
        labels = {}
        for head, meaning in self.meanings.items():
            values = posts[meaning.column]
            if strange := set(values.dropna()) - set(meaning.labels):
                raise AffrontError(f"{self.name} has the unknown label '{min(strange)}'")
            labels[label_column(head.name)] = values.map(meaning.labels)
        columns = list({meaning.column for meaning in self.meanings.values()})
        return posts.drop(columns=columns).assign(**labels)


def as_they_are(head: Head) -> dict[str, str | None]:
    return {label: label for label in head.labels}


def label_column(head: str) -> str:
    return f"label_{head}"


def read_table(
    path: Path, names: Sequence[str] | None = None, quoted: bool = False, separator: str = "\t"
) -> "pd.DataFrame":
    """Read a published file with every cell as text: a post may well say "NA"."""
    import csv

    import pandas as pd

    quoting = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    return pd.read_csv(
        path, sep=separator, names=names, dtype=str, na_filter=False, quoting=quoting
    )


def stacked(*tables: "pd.DataFrame") -> "pd.DataFrame":
    """One table, in which a post that has no id gets its number."""
    import pandas as pd

    posts = pd.concat(tables, ignore_index=True)
    return posts if "id" in posts else posts.assign(id=(posts.index + 1).astype(str))
