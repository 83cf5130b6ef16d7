"""How a publisher's columns become the labels of a head."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from affront.corpora.moderation import NO, YES, Verdict
from affront.errors import AffrontError
from affront.heads import Head

if TYPE_CHECKING:
    import pandas as pd

CUT_OFF = 0.5  # a tie counts as yes, as in Civil Comments' own binary label


@dataclass(frozen=True)
class Meaning:
    """What each value in one of the publisher's columns means for a head. None is unknown."""

    column: str
    labels: Mapping[str, str | None]

    def apply(self, posts: pd.DataFrame) -> pd.Series:
        values = posts[self.column]
        if strange := set(values.dropna()) - set(self.labels):
            raise AffrontError(f"the column '{self.column}' has the unknown label '{min(strange)}'")
        return values.map(self.labels)


class Share:
    """Whether the share of annotators who chose any of these columns reaches the cut-off.

    The columns are flags, of 0 or 1, or the shares of answers that exclude each other. A blank is
    unknown, so a post is `no` only where all of them are filled.
    """

    def __init__(self, *columns: str, yes: str | None = YES, no: str | None = NO) -> None:
        self.columns, self.yes, self.no = list(columns), yes, no

    def apply(self, posts: pd.DataFrame) -> pd.Series:
        shares = posts[self.columns].replace("", None).astype(float)
        reached = shares.sum(axis=1).round(9) >= CUT_OFF  # three sixths must make a half
        is_known = reached | shares.notna().all(axis=1)
        return reached.map({True: self.yes, False: self.no}).where(is_known)


Meanings = Mapping[Head, Meaning | Share]


def as_they_are(head: Head) -> dict[str, str | None]:
    return {label: label for label in head.labels}


def by_label(column: str, verdicts: Mapping[str, Verdict]) -> dict[Head, Meaning | Share]:
    """From what each value of a column says, to its meaning for each head that any speaks of."""
    return {
        head: Meaning(column, {value: says.get(head) for value, says in verdicts.items()})
        for verdict in verdicts.values()
        for head in verdict
    }
