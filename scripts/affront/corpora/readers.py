"""One reader for the corpora whose files a few options describe."""

import zipfile
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from affront.corpora.assets import Source
from affront.corpora.corpus import Corpus, label_column, read_table, stacked
from affront.corpora.meanings import Meaning, Meanings, Share, by_label
from affront.corpora.moderation import NO, NOT_ABUSIVE, TOXIC, YES, Verdict, yes_or_no
from affront.corpora.splits import set_aside, without_leaks

if TYPE_CHECKING:
    import pandas as pd

SPLITS = "train", "dev", "test"


@dataclass(frozen=True)
class File:
    path: str  # a row of assets.tsv
    split: str | None = "train"  # None where its column `split` has all three
    _: KW_ONLY
    member: str | None = None  # of a zip archive
    names: tuple[str, ...] | None = None  # its columns, where it has no header
    separator: str | None = None  # a comma for .csv, and otherwise a tab, unless given
    quoted: bool = True
    encoding_errors: str = "strict"
    language: str | None = None  # in a corpus that has several
    labels: File | None = None  # joined on `id`, or by row where there is none

    @property
    def paths(self) -> list[str]:
        return [self.path, *(self.labels.paths if self.labels else [])]

    def read(self, found: Mapping[str, Path]) -> pd.DataFrame:
        posts = self.table(found[self.path])
        if self.labels:
            labels = self.labels.table(found[self.labels.path])
            on = "id" if "id" in labels else None
            posts = posts.join(labels.set_index(on) if on else labels, on=on)
        given = {"split": self.split, "language": self.language}
        return posts.assign(**{column: value for column, value in given.items() if value})

    def table(self, path: Path) -> pd.DataFrame:
        import pandas as pd

        suffixes = Path(self.member or self.path).suffixes
        if ".jsonl" in suffixes:
            return pd.read_json(path, lines=True, dtype=False)
        if ".json" in suffixes:
            return pd.read_json(path, dtype=False).set_axis(self.names, axis="columns")
        separator = self.separator or ("," if ".csv" in suffixes else "\t")
        options = self.names, self.quoted, separator, self.encoding_errors
        if not self.member:
            return read_table(path, *options)
        with zipfile.ZipFile(path) as archive, archive.open(self.member) as member:
            return read_table(member, *options)


@dataclass(frozen=True)
class Reader:
    """It drops blank posts, and training posts that stand in the corpus's dev or test split."""

    files: list[File]
    _: KW_ONLY
    text: str = "text"
    id: str | None = None  # without one, posts are numbered
    rename: Mapping[str, str] = field(default_factory=dict)
    replace: Mapping[str, str] = field(default_factory=dict)  # regular expressions, in the text
    tags: tuple[str, str] | None = None  # a column of lists, and their separator: a flag for each
    averaged: tuple[str, ...] = ()  # a text's rows become one post, with the mean of these columns
    set_aside: Mapping[str, int] = field(default_factory=dict)  # percents of the first file's split
    split_by: str = "text"

    @property
    def paths(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(path for file in self.files for path in file.paths))

    @property
    def splits(self) -> tuple[str, ...]:
        made = {file.split for file in self.files} | set(self.set_aside)
        return tuple(split for split in SPLITS if split in made or None in made)

    def __call__(self, *paths: Path) -> pd.DataFrame:
        found = dict(zip(self.paths, paths, strict=True))
        posts = stacked(*(file.read(found) for file in self.files)).rename(columns=self.rename)
        posts["id"] = posts[self.id] if self.id else (posts.index + 1).astype(str)
        posts["text"] = posts[self.text].replace(dict(self.replace), regex=True)
        posts = posts[posts["text"].fillna("").str.strip() != ""]
        if self.tags:
            column, separator = self.tags
            posts = posts.join(posts[column].str.get_dummies(separator))
        if self.averaged:
            posts = one_row_for_each_text(posts, list(self.averaged))
        posts = without_leaks(posts)
        if out_of := self.files[0].split:
            posts = set_aside(posts, self.set_aside, out_of, self.split_by)
        return posts.reset_index(drop=True)


def one_row_for_each_text(posts: pd.DataFrame, averaged: list[str]) -> pd.DataFrame:
    key = ["split", "text"]
    posts = posts.astype(dict.fromkeys(averaged, float))
    return posts.assign(**posts.groupby(key)[averaged].transform("mean")).drop_duplicates(key)


def describe(
    name: str,
    citation: str,
    domain: str,
    reader: Reader,
    task: Meaning | Share | None = None,
    *,
    yes: Verdict = TOXIC,
    no: Verdict = NOT_ABUSIVE,
    finer: Meanings | None = None,
    languages: tuple[str, ...] = ("en",),
    details: tuple[str, ...] = (),
) -> Corpus:
    """A row of the registry. Its own task is a head of the corpus's name.

    `yes` and `no` are what that task's answers say about the shared heads. `finer` replaces that
    for the heads which the publisher's other labels say more about.
    """
    meanings = {yes_or_no(name): task} if task else {}
    implied = by_label(label_column(name), {YES: yes, NO: no}) if task else {}
    implies, source = {**implied, **(finer or {})}, Source(reader.paths)
    return Corpus(
        name, citation, domain, source, reader, reader.splits, meanings, implies, languages, details
    )
