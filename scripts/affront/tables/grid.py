"""From rows of cells to a table: finding the header below any title, and dropping empty rows."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from statistics import median_high
from typing import Any

from affront.errors import AffrontError
from affront.tables.cells import spell
from affront.tables.columns import is_code, is_usual_name, may_name_posts, name_key, word_count
from affront.tables.table import SAMPLE_ROWS, Batch, Hints, Table, in_batches

Row = Sequence[Any]
Sample = dict[int, list[str]]  # the first rows that are not empty, by their place in the file

LONGEST_TITLE = 20  # rows
SAMPLE_CHARACTERS = 500_000  # each dialect is tried, which would be slow on 500 long posts
NO_VALUE = {"", "-", "?", "n/a", "#n/a", "na", "nan", "none", "null", "unknown"}
TITLE = re.compile(r"^#|^sep=|\b(20\d\d|export(ed)?|report|comments|posts|survey)\b", re.I)


@dataclass
class Layout:
    start: int  # the place of the first row below any header
    header: list[str] | None = None
    titles: int = 0


def filled(row: Row) -> list[int]:
    return [at for at, cell in enumerate(row) if cell is not None and (spell(cell) or "").strip()]


def sample_of(rows: Iterable[Row]) -> Sample:
    sample, characters = {}, 0
    for at, row in enumerate(rows):
        cells = [spell(cell) or "" for cell in row]
        if any(map(str.strip, cells)):
            sample[at] = cells
            characters += len(row) + sum(map(len, cells))
        if len(sample) >= (SAMPLE_ROWS if characters < SAMPLE_CHARACTERS else 2 * LONGEST_TITLE):
            break
    return sample


def wanted_names(hints: Hints) -> set[str]:
    return {name_key(name) for name in hints.columns if not name.isdecimal()}


def is_named(row: Row, hints: Hints) -> bool:
    """Whether a row has a name that the user gave, or a usual one for posts."""
    wanted = wanted_names(hints)
    return any(may_name_posts(cell) or name_key(cell) in wanted for cell in row if cell)


def over_numbers(row: Row, below: Sequence[Row]) -> list[str]:
    """The row's values that stand above a column of numbers or dates."""
    found = []
    for at, cell in enumerate(row):
        column = [other[at] for other in below[:50] if at < len(other) and other[at].strip()]
        if name_key(cell) not in NO_VALUE and 2 * sum(map(is_number, column)) > len(column):
            found.append(cell)
    return found


def is_number(cell: str) -> bool:
    return cell.lstrip(" +-.")[:1].isdecimal() and is_code(cell)


def heads_numbers(row: Row, below: Sequence[Row]) -> bool:
    above = over_numbers(row, below)
    return 2 * sum(map(is_number, above)) < len(above)


def is_sure_header(row: Row, below: Sequence[Row]) -> bool:
    """Whether a row has two usual names, or words where the rows below have numbers."""
    names = sum(map(is_usual_name, row))
    could_be_post = not names and any(word_count(cell) > 1 for cell in row)
    return names > 1 or (heads_numbers(row, below) and not could_be_post)


def find_layout(sample: Sample, hints: Hints) -> Layout:
    """Taking a row of posts for a header or a title would lose it, so that needs evidence."""
    if not sample:
        raise AffrontError("it is empty")
    places, rows = list(sample), list(sample.values())
    counts = [len(filled(row)) for row in rows]
    usual = median_high(counts)
    top = [at for at, row in enumerate(rows[:LONGEST_TITLE]) if is_named(row, hints)]
    # One name alone is a title, unless the column before it is an index that has no name.
    headers = [at for at in top if counts[at] >= min(usual, 2)]
    indexed = [at for at in top if not rows[at][0]]
    numbered = [at for at in indexed if any(is_number(row[0]) for row in rows[at + 1 : at + 2])]
    named = min(headers + numbered or indexed, default=None)
    widest = next(at for at, count in enumerate(counts) if count >= usual - (usual > 2))
    at = widest if named is None else named
    row, below = rows[at], rows[at + 1 :]
    set_apart = at > 0 and places[at] > places[at - 1] + 1

    if hints.header is not None:
        verdict: bool | None = hints.header
    elif max(counts) == 1:
        verdict = lone_column_verdict(rows, at, set_apart, hints)
    else:
        verdict = header_verdict(row, below, named is not None)
        titles_are_posts = any(count >= counts[at] for count in counts[:at]) and not set_apart
        if verdict is not False and titles_are_posts:
            verdict = None if is_sure_header(row, below) else False
    if verdict is None:
        raise undecided(row, places[at])
    return Layout(places[at] + 1, row, at) if verdict else Layout(places[0])


def lone_column_verdict(rows: Sequence[Row], at: int, set_apart: bool, hints: Hints) -> bool | None:
    """Whether that row is a header, or None if it could be either."""
    cells = list(map("".join, rows))
    above, name, below = cells[:at], cells[at], cells[at + 1 :]
    if len(below) > LONGEST_TITLE and all(map(is_number, below)):
        return is_sure_header(rows[at], rows[at + 1 :])
    if not above or name_key(name) in wanted_names(hints):
        return is_named([name], hints)
    signs = set_apart, all(map(TITLE.search, above))
    return True if all(signs) else None if any(signs) else False


def header_verdict(row: Row, below: Sequence[Row], named: bool) -> bool | None:
    if is_sure_header(row, below):
        return True
    if over_numbers(row, below):
        return None if named or heads_numbers(row, below) else False
    if named:
        return None if any(map(is_number, row)) else True
    recurs = any(row[at] == other[at] for at in filled(row) for other in below if at < len(other))
    if recurs or any(map(is_code, row)):
        return False
    if any(map(is_usual_name, row)):  # beside a phrase, "user" could be who wrote it
        return all(len(cell.split()) < 2 for cell in row) or None
    return False if any(word_count(cell) > 3 for cell in row) else None


def undecided(row: Row, place: int) -> AffrontError:
    shown = ", ".join(f"'{cell.strip()[:30]}'" for cell in row[:5])
    return AffrontError(
        f"row {place + 1} ({shown}) could be a header or a post; say --header or --no-header"
    )


def from_rows(
    rows: Callable[[], Iterator[Row]],
    sample: Sample,
    layout: Layout,
    shape: tuple[int, int],
    pack: Callable[[Row], Any] = list,
) -> Table:
    """`shape` is the file's number of rows and the table's width. `pack` makes a column."""
    height, width = shape
    longest = max(len(row) + sum(map(len, row)) for row in sample.values())

    def batches() -> Iterator[Batch]:
        body = squared(islice(rows(), layout.start, None), width)
        for batch in in_batches(body, longest, width):
            yield [pack(cells) for cells in zip(*batch, strict=True)]

    def numbers() -> Iterator[int]:
        body = enumerate(islice(rows(), layout.start, None), 1)
        return (number for number, row in body if width == 1 or filled(row))

    table = Table([], batches, height - layout.start, numbers=numbers)
    if layout.header is None:
        table.names = [f"column{number}" for number in range(1, width + 1)]
        table.remarks.append("found no header (see --header)")
    else:
        table.names = [*layout.header, *[""] * width][:width]
    if layout.titles:
        table.remarks.append(f"left out {layout.titles} row(s) above the header")
        table.left_out.append("the rows above its header")
    return table


def squared(rows: Iterable[Row], width: int) -> Iterator[Row]:
    """Rows of that width. An empty one is dropped, unless it is the empty post of a lone column."""
    blanks = 0
    for row in rows:
        # The usual row, told from the others without a look at each cell.
        if len(row) == width and not blanks and isinstance(row[0], str) and row[0].strip():
            yield row
        elif not filled(row):
            blanks += width == 1
        else:
            yield from [[""]] * blanks
            yield [*row[:width], *[""] * (width - len(row))]
            blanks = 0
