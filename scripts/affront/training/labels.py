"""A user's label columns: tidying their values, and making a head of each."""

import re
from collections.abc import Mapping, Sequence

import pandas as pd

from affront.corpora.olid import HARMLESS, OFFENSIVE
from affront.errors import AffrontError
from affront.heads import Head
from affront.models.outputs import RESERVED
from affront.tables.table import name_key
from affront.text.status import SPREADSHEET_ERROR

FEWEST_EXAMPLES = 10
MOST_CLASSES = 30

# The positive label is guessed only where that cannot be wrong: "Not acceptable" is not harmless.
PLAINLY_HARMLESS = {"ok", "okay", "none", "keep", "harmless"}
OPPOSITES = {"1": "0", "true": "false", "yes": "no", OFFENSIVE.lower(): HARMLESS.lower()}
PERHAPS_HARMLESS = {
    *OPPOSITES.values(),
    *("fine", "good", "clean", "safe", "normal", "neutral", "benign", "other", "neither"),
    *(
        "acceptable",
        "approve",
        "approved",
        "allow",
        "allowed",
        "unsure",
        "unknown",
        "skip",
        "?",
        "-",
    ),
}
CODES = {"yes": ("1", "true", "yes"), "no": ("0", "false", "no")}  # ways to say one thing
PERHAPS_BLANK = {"na", "n/a", "nan", "null", "<na>"}
# A config file's `yes` and `OFF` arrive as booleans.
BOOLEANS = {"true": ("yes", "on"), "false": ("no", "off")}


def label_key(label: object) -> str:
    """ "OK " and "ok." are one label, and so are 1 and 1.0. A spreadsheet's error is a blank."""
    if re.match(SPREADSHEET_ERROR, str(label)):
        return ""
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", name_key(str(label)).removesuffix("."))


def tidied(cells: pd.Series) -> pd.Series:
    """Each label in its commonest spelling, and a null for each blank."""
    counts = cells.str.strip().value_counts().sort_index().sort_values(kind="stable")
    spellings = {label_key(label): label for label in counts.index} | {"": None}
    return cells.map({cell: spellings[label_key(cell)] for cell in cells.unique()}).astype("str")


def head_names(count: int) -> list[str]:
    return ["label"] if count == 1 else [f"label{number}" for number in range(1, count + 1)]


def make_heads(
    labels: Mapping[str, pd.Series], columns: Mapping[str, str], named: Sequence[object]
) -> list[Head]:
    """`labels` and the names of their `columns` are by head. `named` are the positive values."""
    classes = {head: sorted(values.dropna().unique()) for head, values in labels.items()}
    check_named(named, [label for some in classes.values() for label in some])
    several = len(labels) > 1
    if several:
        check_column_names(list(columns.values()))
    heads = []
    for head, found in classes.items():
        positive = positive_labels(found, named, columns[head])
        if not positive and (several or len(found) == 2):
            raise needs_positive(found, columns[head])
        heads.append(Head(head, tuple(found), positive, column=columns[head] if several else None))
    return heads


def check_column_names(names: Sequence[str]) -> None:
    keys = list(map(name_key, names))
    for name, key in zip(names, keys, strict=True):
        if keys.count(key) > 1:
            raise AffrontError(f"--label names the column '{name}' twice")
        if key in RESERVED or not key:
            raise AffrontError(
                f"the label column '{name}' would be scored as pred_{name}, which is one of "
                "affront's own columns: rename it"
            )


def matching(labels: Sequence[str], named: Sequence[object]) -> tuple[str, ...]:
    keys = set(map(label_key, named))
    keys |= {word for key in keys for word in BOOLEANS.get(key, ())}
    return tuple(label for label in labels if label_key(label) in keys)


def check_named(named: Sequence[object], labels: Sequence[str]) -> None:
    for name in named:
        if not matching(labels, [name]):
            raise AffrontError(f"--positive '{name}' is none of the labels: {listed(labels)}")


def positive_labels(labels: Sequence[str], named: Sequence[object], column: str) -> tuple[str, ...]:
    """Those that the user named, or else those that are beyond doubt; perhaps none."""
    if named:
        if not (chosen := matching(labels, named)):
            raise needs_positive(labels, column)
        if len(chosen) == len(labels) > 1:
            raise AffrontError(f"--positive names every label of '{column}'; one has to be left")
        return chosen
    keys = set(map(label_key, labels))
    if keys & PLAINLY_HARMLESS and not keys & PERHAPS_HARMLESS:
        return matching(labels, list(keys - PLAINLY_HARMLESS))
    return matching(labels, [key for key, other in OPPOSITES.items() if keys <= {key, other}])


def is_code(label: str) -> bool:
    """Whether it says nothing of what it stands for."""
    return label_key(label).isdecimal() or any(label_key(label) in way for way in CODES.values())


def as_numbers(labels: pd.Series) -> pd.Series:
    return pd.to_numeric(labels.str.replace(",", "."), errors="coerce")


def is_harmless(label: str) -> bool:
    return label_key(label) in {*PLAINLY_HARMLESS, *OPPOSITES.values()}


def needs_positive(labels: Sequence[str], column: str) -> AffrontError:
    return AffrontError(
        f"say with --positive which label of '{column}' calls for review: {listed(labels)}"
    )


def listed(labels: Sequence[str]) -> str:
    return ", ".join(f"'{label[:40]}'" for label in dict.fromkeys(labels))


def check_classes(labels: pd.Series, column: str) -> None:
    """Refuse values that are no classes, or that would silently become classes of their own."""
    found = pd.Series(labels.dropna().unique())
    if found.empty:
        raise AffrontError(f"no post has a label in '{column}'")
    if len(found) > MOST_CLASSES:
        words = found[as_numbers(found).isna()]
        advice = ""
        if words.empty:
            advice = ". If they are scores, cut them into 0 and 1 at a threshold"
        elif len(words) < len(found) / 2:
            advice = f". It has numbers, and also {listed(list(words[:1]))}"
        raise AffrontError(
            f"'{column}' has {len(found):,} different labels; the limit is {MOST_CLASSES}{advice}"
        )
    if len(found) > 2 and (doubtful := matching(list(found), list(PERHAPS_BLANK))):
        raise AffrontError(
            f"'{doubtful[0]}' in '{column}' could be a class or a blank: rename it, or empty "
            "its cells"
        )
    for way in CODES.values():
        if len(same := [label for label in found if label_key(label) in way]) > 1:
            raise AffrontError(f"'{column}' has both {listed(same)}: spell them alike")


def check_learnable(labels: pd.Series, column: str) -> None:
    check_classes(labels, column)
    counts = labels.value_counts()
    if len(counts) < 2:
        raise AffrontError(
            f"training needs two classes or more, and in '{column}' every labelled post is "
            f"'{counts.index[0]}'. A blank is unlabelled"
        )
    if len(few := counts[counts < FEWEST_EXAMPLES]):
        listing = ", ".join(f"'{label}' has {count}" for label, count in few.items())
        raise AffrontError(
            f"too few examples in '{column}': each class needs {FEWEST_EXAMPLES}, and {listing}"
        )
