"""What `affront.evaluate` found: as tables, as text, and as a folder with a page."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Self

import pandas as pd
import pyarrow as pa

from affront.errors import AffrontError
from affront.evaluation.contest import Contest
from affront.evaluation.paired import paired_tests
from affront.files import write_text
from affront.report.cells import P_VALUES, heading, with_intervals
from affront.report.page import LONGEST_QUOTE, render
from affront.tables.writing import Writer

PAGE, TITLE = "report.html", "Models on your labels"
FILES = {
    "scores": "summary.tsv",
    "comparisons": "comparisons.tsv",
    "by": "by.tsv",
    "comparisons_by": "comparisons_by.tsv",
    "mistakes": "mistakes.csv",
}
MISTAKES_SHOWN = 10  # of each system, for each pair of right and wrong label


@dataclass
class Part:
    """One label column: its contest, and those posts' `file`, `row`, `text` and `group`."""

    column: str
    contest: Contest
    posts: pd.DataFrame

    def mistakes(self) -> pd.DataFrame:
        wrong, posts = self.contest.mistakes(), self.posts.rename(columns={"text": "post"})
        place = ["file", "row"] if posts["file"].nunique() > 1 else ["row"]
        return wrong.join(
            posts[[*place, *posts.columns.intersection(["group", "post"], sort=True)]]
        )


@dataclass(repr=False)
class Evaluation:
    scores: pd.DataFrame  # a row for each system
    comparisons: pd.DataFrame  # paired tests
    by: pd.DataFrame  # those two again, for each value of the `by` column
    comparisons_by: pd.DataFrame
    mistakes: pd.DataFrame
    remarks: list[str]
    by_column: str | None

    @classmethod
    def of(cls, parts: Sequence[Part], remarks: list[str], by_column: str | None) -> Self:
        keys = [{"column": part.column} if len(parts) > 1 else {} for part in parts]
        whole = [(key, part.contest) for key, part in zip(keys, parts, strict=True)]
        grouped = [
            (key | {"group": group}, part.contest.among((part.posts["group"] == group).to_numpy()))
            for key, part in zip(keys, parts, strict=True)
            if by_column is not None
            for group in sorted(set(part.posts["group"]), key=natural_order)
        ]
        return cls(
            stacked([(key, contest.scores()) for key, contest in whole]),
            tests(whole),
            stacked([(key, contest.scores()) for key, contest in grouped]),
            tests(grouped),
            stacked([(key, part.mistakes()) for key, part in zip(keys, parts, strict=True)]),
            remarks,
            by_column,
        )

    def __repr__(self) -> str:
        tables = self.scores, self.comparisons, self.by, self.comparisons_by
        return "\n\n".join(["\n".join(self.remarks), *(as_text(t) for t in tables if len(t))])

    def write(self, folder: Path) -> None:
        tables = {name: table for name in FILES if len(table := getattr(self, name))}
        for name, file in FILES.items():
            if name not in tables:
                (folder / file).unlink(missing_ok=True)  # an earlier evaluation's
                continue
            decimals = {column: 6 for column in tables[name] if column not in P_VALUES}
            columns = [pa.array(column) for _, column in tables[name].round(decimals).items()]
            Writer(folder / file).write(list(tables[name]), [columns])
        tables |= {
            name: with_intervals(tables[name]) for name in ("scores", "by") if name in tables
        }
        if "mistakes" in tables:
            kinds = self.mistakes.columns.intersection(["column", "system", "label", "predicted"])
            tables["mistakes"] = self.mistakes.groupby(list(kinds)).head(MISTAKES_SHOWN)
            if "post" in self.mistakes:
                tables["mistakes"]["post"] = tables["mistakes"]["post"].str.slice(0, LONGEST_QUOTE)
        facts = {"remarks": self.remarks, "by": self.by_column, "title": TITLE}
        write_text(folder / PAGE, render("evaluation.html", tables, {}, **facts))


def check_writable(folder: Path, force: bool, inputs: Sequence[str | PathLike[str]]) -> None:
    """With `force`, only an earlier evaluation is replaced, and never the input."""
    if folder.is_file():
        raise AffrontError(f"{folder} is a file; name a folder")
    page = folder / PAGE
    is_ours = page.is_file() and f"<title>{TITLE}</title>".encode() in page.read_bytes()
    for path in filter(Path.exists, (page, *(folder / name for name in FILES.values()))):
        if any(Path(file).exists() and path.samefile(file) for file in inputs):
            raise AffrontError(f"{path} is the input, and would be replaced; choose another folder")
        if not is_ours:
            raise AffrontError(f"{path} is not from affront evaluate; choose another folder")
        if not force:
            raise AffrontError(f"{path} exists; --force replaces it")


def natural_order(name: str) -> tuple[int, str]:
    """Week 2 comes before week 10."""
    return int(name) if name.isdecimal() and len(name) < 19 else -1, name


def stacked(tables: Sequence[tuple[dict[str, str], pd.DataFrame]]) -> pd.DataFrame:
    """Each table gets its keys as its first columns."""
    keyed = [table.assign(**keys)[[*keys, *table]] for keys, table in tables]
    return pd.concat(keyed, ignore_index=True) if keyed else pd.DataFrame()


def tests(contests: Sequence[tuple[dict[str, str], Contest]]) -> pd.DataFrame:
    claims = [(keys, claim) for keys, contest in contests for claim in contest.claims()]
    table = paired_tests(claim for _, claim in claims)
    return pd.DataFrame([keys for keys, _ in claims]).join(table)


def as_text(table: pd.DataFrame) -> str:
    return with_intervals(table, " ").rename(columns=heading).to_string(index=False)
