"""A user's labelled posts, ready to train on."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import msgspec
import numpy as np
import pandas as pd
from msgspec import Struct

from affront.corpora.corpus import label_column
from affront.corpora.parts import read_parts, write_part
from affront.errors import AffrontError
from affront.files import read_json, write_json
from affront.heads import Head
from affront.tables.table import Hints, as_text
from affront.text.status import readable
from affront.training import labels, splitting
from affront.training.duplicates import linked_groups
from affront.training.options import Layout
from affront.training.user_files import Column, Data, UserRows, check_same_columns, read_rows

UNLABELLED_SAMPLE = 2000  # enough to tell a queue's size to within two points
NEVER_HELD_OUT = 0  # as a fold


class Facts(Struct):
    heads: tuple[Head, ...]
    remarks: list[str]  # on how the files were read

    @classmethod
    def read(cls, path: Path) -> Self:
        return msgspec.convert(read_json(path), cls)


@dataclass
class LabelledPosts:
    """Each post's `split` is train, dev, test or unlabelled. Training posts have a `fold`."""

    posts: pd.DataFrame
    facts: Facts

    @property
    def held_out(self) -> np.ndarray:
        """The posts by which a system and its thresholds are chosen: never the test set's."""
        return ((self.posts["fold"] != NEVER_HELD_OUT) | self.of("dev")).to_numpy()

    def of(self, split: str) -> np.ndarray:
        return (self.posts["split"] == split).to_numpy()

    def gold(self, head: Head) -> np.ndarray:
        return self.posts[label_column(head.name)].to_numpy(object, na_value=None)

    def write(self, train: Path, others: Path, facts: Path) -> None:
        write_part(self.posts[self.of("train")], train)
        write_part(self.posts[~self.of("train")], others)
        write_json(facts, msgspec.to_builtins(self.facts))

    @classmethod
    def read(cls, parts: Sequence[Path], facts: Path) -> Self:
        return cls(read_parts(parts), Facts.read(facts))


def read_labelled(data: Data, layout: Layout, test: Data | None = None) -> LabelledPosts:
    if layout.split and test is not None:
        raise AffrontError("give either --test or --split")
    names = labels.head_names(len(layout.labels))
    read = read_all(data, test, layout, names)
    rows, remarks = read.rows, read.remarks
    columns = list(map(label_column, names))
    for column in columns:
        rows[column] = labels.tidied(rows[column])
        labels.check_classes(rows[column], read.names[column])

    is_labelled = rows[columns].notna().any(axis=1)
    posts = only_readable(rows[is_labelled])
    if left_out := is_labelled.sum() - len(posts):
        remarks.append(f"Left out {left_out:,} labelled row(s) whose post is empty or too long.")
    if layout.split:
        posts["split"] = splitting.read_splits(posts["split"], read.names["split"])
    if test is not None and "test" not in set(posts["split"]):
        raise AffrontError("no post in the test set has a label")
    if len(repeated := posts["id"][posts.duplicated(["split", "id"])]):
        raise AffrontError(f"the id '{repeated.iloc[0][:40]}' stands twice in '{read.names['id']}'")
    groups = labels.tidied(posts["group"]) if layout.group else None
    posts["group"] = linked_groups(posts["text"], groups).astype(str)

    is_train = posts["split"] == "train"
    if (leaks := is_train & posts["group"].isin(posts["group"][~is_train])).any():
        remarks.append(
            f"Left out {leaks.sum():,} training row(s) that repeat a dev or test post"
            f"{' or share its group' if layout.group else ''}."
        )
    train, held = posts[is_train & ~leaks], posts[~is_train]
    if train.empty and leaks.any():
        raise AffrontError(f"no post is left to train on. {remarks[-1]}")
    for column in columns:
        labels.check_learnable(train[column], read.names[column])
        check_held_out(train[column], held[column], held["split"], read.names[column])
    heads = labels.make_heads(
        {name: train[label_column(name)] for name in names},
        {name: read.names[label_column(name)] for name in names},
        layout.positive,
    )

    unlabelled = rows[~is_labelled].assign(split="unlabelled", group="")
    unlabelled = unlabelled.sample(min(len(unlabelled), UNLABELLED_SAMPLE), random_state=0)
    others = pd.concat([held, only_readable(unlabelled)]).assign(fold=NEVER_HELD_OUT)
    train = train.assign(fold=folds_of(train[columns], train["group"], set(held["split"]), layout))
    return LabelledPosts(
        pd.concat([train, others], ignore_index=True), Facts(tuple(heads), remarks)
    )


def read_all(data: Data, test: Data | None, layout: Layout, heads: Sequence[str]) -> UserRows:
    columns = {
        label_column(head): Column(name, "--label")
        for head, name in zip(heads, layout.labels, strict=True)
    }
    others = {"id": layout.id, "group": layout.group, "split": layout.split}
    columns |= {key: Column(name, f"--{key}") for key, name in others.items() if name}
    hints = Hints(sheet=layout.sheet, encoding=layout.encoding, header=layout.header)
    read = read_rows(data, layout.text, columns, hints)
    if not layout.split:
        read.rows["split"] = "train"
    if test is not None:
        more = read_rows(test, layout.text, columns, hints)
        check_same_columns([read, more], columns)
        read.rows = pd.concat([read.rows, more.rows.assign(split="test")], ignore_index=True)
        read.remarks += more.remarks
    numbers = (read.rows.index + 1).astype(str)
    read.rows["id"] = read.rows["id"].str.strip() if layout.id else numbers
    return read


def only_readable(rows: pd.DataFrame) -> pd.DataFrame:
    status, _ = readable(as_text(list(rows["text"])))
    return rows[status == 0]


def check_held_out(train: pd.Series, held: pd.Series, splits: pd.Series, column: str) -> None:
    learned = set(train.dropna())
    if unseen := set(held.dropna()) - learned:
        raise AffrontError(f"no training post has the label '{min(unseen)}' in '{column}'")
    if (splits == "test").any() and held[splits == "test"].isna().all():
        raise AffrontError(f"no test post has a label in '{column}'")
    if (splits == "dev").any() and (lacking := learned - set(held[splits == "dev"])):
        raise AffrontError(f"no dev post has the label '{min(lacking)}' in '{column}'")


def folds_of(
    train: pd.DataFrame, groups: pd.Series, other_splits: set[str], layout: Layout
) -> np.ndarray:
    if "dev" in other_splits:
        return np.full(len(train), NEVER_HELD_OUT)
    folds = splitting.assign_folds(train, groups.astype(int).to_numpy(), layout.folds)
    return np.where(folds == 1, 1, NEVER_HELD_OUT) if other_splits and layout.costly else folds
