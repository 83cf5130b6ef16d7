"""What the registry knows of a public data set."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, TYPE_CHECKING

from affront.corpora.assets import Source
from affront.corpora.meanings import Meanings
from affront.corpora.moderation import HEADS
from affront.heads import Head

if TYPE_CHECKING:  # planning a run reads the registry, and has no use for pandas
    import pandas as pd


@dataclass(frozen=True)
class Corpus:
    name: str
    citation: str
    domain: str
    source: Source  # assets.tsv has each file's URLs and terms
    # From the files to `split`, `id`, `text` and the publisher's labels.
    reader: Callable[..., pd.DataFrame]
    splits: tuple[str, ...]
    meanings: Meanings = field(default_factory=dict)  # for its own heads, the main task first
    implies: Meanings = field(default_factory=dict)  # for the heads that corpora share
    languages: tuple[str, ...] = ("en",)  # with several, each post has its `language`
    details: tuple[str, ...] = ()  # further columns that its posts keep

    @property
    def heads(self) -> dict[str, Head]:
        return {head.name: head for head in self.meanings}

    @property
    def task(self) -> Head | None:
        """Its publisher's own question of whether a post is abusive."""
        return next((head for head in self.meanings if head.positive), None)

    @property
    def is_trainable(self) -> bool:
        """One that is kept for testing, or whose terms bar a model's use, has no training split."""
        return "train" in self.splits

    def read(self, files: Sequence[Path]) -> pd.DataFrame:
        """The posts, with a label column for each of its own heads in place of the publisher's."""
        return self.labelled(files, self.meanings)

    def read_for_moderation(self, files: Sequence[Path]) -> pd.DataFrame:
        """Also `language`, and a column for every shared head, which is null where unknown."""
        posts = self.labelled(files, known := {**self.meanings, **self.implies})
        unknown = {label_column(head.name): None for head in HEADS if head not in known}
        posts = posts.assign(language=posts.get("language", self.languages[0]), **unknown)
        return posts.astype({label_column(head.name): "str" for head in HEADS})

    def labelled(self, files: Sequence[Path], meanings: Meanings) -> pd.DataFrame:
        posts = self.reader(*files)
        for head, meaning in meanings.items():  # in turn, since one may read an earlier one's label
            posts[label_column(head.name)] = meaning.apply(posts)
        kept = posts.columns.isin(["split", "id", "text", "language", *self.details])
        return posts[[*posts.columns[kept], *(label_column(head.name) for head in meanings)]]


def label_column(head: str) -> str:
    return f"label_{head}"


def read_table(
    path: Path | IO[bytes],
    names: Sequence[str] | None = None,
    quoted: bool = False,
    separator: str = "\t",
    encoding_errors: str = "strict",
) -> pd.DataFrame:
    """Read a published file with every cell as text: a post may well say "NA"."""
    import csv

    import pandas as pd

    return pd.read_csv(
        path,
        sep=separator,
        names=names,
        dtype=str,
        na_filter=False,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        encoding_errors=encoding_errors,
    )


def stacked(*tables: pd.DataFrame) -> pd.DataFrame:
    """One table, in which a post that has no id gets its number."""
    import pandas as pd

    posts = pd.concat(tables, ignore_index=True)
    return posts if "id" in posts else posts.assign(id=(posts.index + 1).astype(str))
