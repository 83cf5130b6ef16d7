"""A user's labelled file as a data set: its labels tidied, and its rows dealt into folds."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from sklearn.model_selection import StratifiedGroupKFold

from affront.errors import AffrontError
from affront.tables.reading import Hints, open_table
from affront.tables.table import as_text, name_key
from affront.text.status import SPREADSHEET_ERROR, readable
from affront.training.transfer_set import content_keys

FEWEST_EXAMPLES = 10
MOST_CLASSES = 30
UNLABELLED_SAMPLE = 3000
HARMLESS = {
    *("0", "false", "no", "n", "not", "none", "ok", "okay", "fine", "clean", "safe", "normal"),
    *("other", "neither", "neutral", "benign", "harmless", "keep", "approve", "approved", "allow"),
}


def label_key(label: str) -> str:
    """ "OK " and "ok" are one label, and so are 1 and 1.0."""
    return (
        ""
        if re.match(SPREADSHEET_ERROR, label)
        else re.sub(r"^(-?\d+)[.,]0+$", r"\1", name_key(label))
    )


def read_rows(path: Path, settings: dict[str, Any]) -> tuple[pd.DataFrame, list[str]]:
    """Each readable post with its label ("" for none) and group; and how the file was read."""
    options = {name: settings[name] for name in ("text", "label", "group") if settings[name]}
    hints = Hints(list(options.values()), sheet=settings["sheet"], encoding=settings["encoding"])
    with open_table(path, hints) as table:
        positions = {name: table.position(wanted, f"--{name}") for name, wanted in options.items()}
        positions["text"] = table.text_position(settings["text"])
        if positions["text"] == positions["label"]:
            raise AffrontError("the posts and the labels must be in different columns")
        cells = [
            [as_text(batch[at]).fill_null("") for at in positions.values()]
            for batch in table.batches()
        ]
    if not cells:
        raise AffrontError(f"{path} has no rows")
    rows = pa.Table.from_batches(
        [pa.record_batch(batch, list(positions)) for batch in cells]
    ).to_pandas()
    rows["id"] = (rows.index + 1).astype(str)
    keys = rows["label"].map({label: label_key(label) for label in rows["label"].unique()})
    spellings = rows["label"].str.strip().groupby(keys).agg(lambda labels: labels.mode()[0])
    rows["label"] = keys.map(spellings).where(keys != "", "")

    unlabelled = rows[rows["label"] == ""]
    sample = unlabelled.sample(min(len(unlabelled), UNLABELLED_SAMPLE), random_state=0)
    rows = pd.concat([rows[rows["label"] != ""], sample])
    status, _ = readable(as_text(list(rows["text"])))
    return rows[status == 0], table.remarks


def check_classes(labels: pd.Series) -> None:
    counts = labels.value_counts()
    if len(counts) < 2:
        found = (
            f"every labelled post is '{counts.index[0]}'" if len(counts) else "no post has a label"
        )
        raise AffrontError(
            f"training needs two classes or more, and {found}. A blank is unlabelled"
        )
    if len(counts) > MOST_CLASSES:
        raise AffrontError(
            f"there are {len(counts):,} different labels; the limit is {MOST_CLASSES}"
        )
    if len(few := counts[counts < FEWEST_EXAMPLES]):
        listing = ", ".join(f"'{label}' has {count}" for label, count in few.items())
        raise AffrontError(f"too few examples: each class needs {FEWEST_EXAMPLES}, and {listing}")


def positive_labels(labels: pd.Series, named: Sequence[str]) -> list[str]:
    """Those that the user named; else all but the harmless one; else the rarer of two."""
    by_key = {label_key(label): label for label in labels.value_counts().index}
    for name in named:
        if label_key(name) not in by_key:
            raise AffrontError(
                f"--positive '{name}' is none of the labels: {', '.join(by_key.values())}"
            )
    if named:
        chosen = sorted({by_key[label_key(name)] for name in named})
        if len(chosen) == len(by_key):
            raise AffrontError("--positive names every label; at least one has to be left")
        return chosen
    harmless = [key for key in by_key if key in HARMLESS or re.match(r"(not|non|no)[ -]", key)]
    # Among several numbers, 0 is as likely to be the worst class as the mildest.
    if len(harmless) == 1 and (len(by_key) == 2 or harmless != ["0"]):
        return sorted(label for key, label in by_key.items() if key not in harmless)
    return list(by_key.values())[1:] if len(by_key) == 2 else []


def linked_groups(rows: pd.DataFrame) -> np.ndarray:
    """Repeats of a post, and rows that share a group, get one number."""
    ties = [pd.factorize(content_keys(rows["text"]))[0]]
    if "group" in rows:
        ties.append(
            pd.factorize(
                rows["group"].map(label_key).where(lambda key: key != "", "row " + rows["id"])
            )[0]
        )
    size = len(rows)
    graph = coo_array((np.ones(size), (ties[0], ties[-1] + size)), shape=(2 * size, 2 * size))
    return connected_components(graph, directed=False)[1][ties[0]]


def deal_folds(labels: pd.Series, groups: np.ndarray, count: int) -> np.ndarray:
    spread = pd.Series(groups).groupby(labels.to_numpy()).nunique()
    if spread.min() < count:
        raise AffrontError(
            f"too few examples: the posts labelled '{spread.idxmin()}' make only "
            f"{spread.min()} group(s) of repeats or shared values, and {count} folds need {count}"
        )
    folds = np.zeros(len(labels), int)
    splitter = StratifiedGroupKFold(count, shuffle=True, random_state=0)
    for number, (_, held) in enumerate(splitter.split(groups, labels, groups), 1):
        folds[held] = number
    if pd.Series(folds).groupby(labels.to_numpy()).nunique().min() < 2 or len(set(folds)) < count:
        raise AffrontError("the groups are too few or too uneven to put each label in two folds")
    return folds
