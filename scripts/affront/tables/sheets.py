"""Reading Excel workbooks."""

import re
import warnings
from dataclasses import dataclass
from itertools import islice, zip_longest
from typing import IO, Any
from zipfile import ZipFile

from defusedxml.ElementTree import iterparse
from openpyxl.cell.text import Text
from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils.cell import range_boundaries
from openpyxl.utils.escape import unescape
from openpyxl.xml.constants import REL_NS, SHARED_STRINGS

from affront.errors import AffrontError, unknown
from affront.tables import grid
from affront.tables.cells import Styled, bare
from affront.tables.columns import name_key, post_columns
from affront.tables.grid import LONGEST_TITLE, Sample, filled, is_named
from affront.tables.table import Hints, Table

LONGEST_NOTES = 10  # rows: a longer sheet of prose could be more posts
NAMES = re.compile(r""""[^"]*"|'[^']*'!|\[[^][]*(?=\])""")  # where a true formula may have words
WORDS = re.compile(r"[^\W\d]{2} +[^\W\d]{2}")
COMPUTED = re.compile(r"\w\(|[A-Z]\$?\d|\[|^=\(?\d")
HYPERLINK = re.compile(r'=HYPERLINK\("([^"]+)"(?:[,;] ?"([^"]*)")?', re.IGNORECASE)
# What a workbook may hold besides its cells' values, number formats and links.
OTHER_PARTS = re.compile("comments|drawing|vba|pivot|/tables/", re.IGNORECASE)
OTHER_MARKUP = re.compile(rb"[<:](f|r|mergeCell|dataValidation|conditionalFormatting|fgColor)[ >]")


class Reader(ExcelReader):  # type: ignore[misc]
    def read_strings(self) -> None:
        """openpyxl's own deletes each "x005F_", after which text and escapes look alike."""
        if part := self.package.find(SHARED_STRINGS):
            with self.archive.open(part.PartName[1:]) as xml:
                for _, node in iterparse(xml):
                    if node.tag.endswith("}si"):
                        self.shared_strings.append(Text.from_tree(node).content)
                        node.clear()


@dataclass
class Sheet:
    name: str
    visible: bool
    rows: list[list[Any]]
    sample: Sample

    def has_header(self, hints: Hints) -> bool:
        return any(is_named(row, hints) for row in islice(self.sample.values(), LONGEST_TITLE))

    def may_continue(self, posts: Sheet) -> bool:
        """Whether it could hold more posts, and not just notes on them."""
        columns = list(zip_longest(*self.sample.values()))
        is_table = len(self.sample) > LONGEST_NOTES or self.width() == posts.width() > 1
        return is_table and bool(post_columns([""] * len(columns), columns))

    def width(self) -> int:
        return max(len(filled(row)) for row in self.sample.values())


def read_workbook(file: IO[bytes], hints: Hints) -> Table:
    try:
        with warnings.catch_warnings(action="ignore"):
            sheets, has_more = read_sheets(file), has_more_than_cells(ZipFile(file))
    except Exception as error:  # a damaged archive fails in many ways
        raise AffrontError(f"it is not an Excel workbook, or has a password ({error})") from error
    sheet = choose(sheets, hints)
    layout = grid.find_layout(sheet.sample, hints)
    rows = [layout.header or [], *sheet.rows[layout.start :]]
    width = max(map(used_width, rows))
    table = grid.from_rows(sheet.rows.__iter__, sheet.sample, layout, (len(sheet.rows), width))
    if len(sheets) > 1:
        table.remarks.append(f"read only the sheet '{sheet.name}'")
        table.left_out.append("its other sheets")
    if has_more:
        table.left_out.append("its formulas, notes or formatting")
    return table


def used_width(row: list[Any]) -> int:
    return next((at for at in range(len(row), 0, -1) if filled([row[at - 1]])), 0)


def choose(sheets: list[Sheet], hints: Hints) -> Sheet:
    if not sheets:
        raise AffrontError("it is empty")
    if hints.sheet:
        for sheet in sheets:
            if name_key(sheet.name) == name_key(hints.sheet):
                return sheet
        raise unknown("sheet", hints.sheet, [sheet.name for sheet in sheets])
    visible = [sheet for sheet in sheets if sheet.visible]
    found = [sheet for sheet in visible if sheet.has_header(hints)]
    if len(found) == 1 and not hints.columns:
        found = [sheet for sheet in visible if sheet is found[0] or sheet.may_continue(found[0])]
    if len(found := found or visible) != 1:
        names = ", ".join(sheet.name for sheet in sheets)
        raise AffrontError(f"say which sheet has the posts, with --sheet: {names}")
    return found[0]


def read_sheets(file: IO[bytes]) -> list[Sheet]:
    """Those that are not blank."""
    typed, computed = (Reader(file, read_only=True, data_only=only) for only in (False, True))
    typed.read()
    parts = {sheet.name: part.target for sheet, part in typed.parser.find_sheets()}
    sheets = []
    for sheet in typed.wb.worksheets:
        sheet.reset_dimensions()  # many exporters record a wrong size
        rows, formulas = [], []
        for number, cells in enumerate(sheet.rows):
            row = [None if cell.value is None else read_cell(cell) for cell in cells]
            while row and row[-1] is None:  # cells may be coloured up to the sheet's edge
                row.pop()
            rows.append(row)
            formulas += [(number, at) for at, cell in enumerate(cells) if cell.data_type == "f"]
        if formulas:
            if not hasattr(computed, "wb"):
                computed.read()
            computed.wb[sheet.title].reset_dimensions()
            results = list(computed.wb[sheet.title].rows)
            for number, at in formulas:
                rows[number][at] = read_formula(bare(rows[number][at]), results[number][at])
        add_links(rows, typed.archive, parts[sheet.title])
        if sample := grid.sample_of(rows):
            sheets.append(Sheet(sheet.title, sheet.sheet_state == "visible", rows, sample))
    return sheets


def read_cell(cell: Any) -> Any:
    value = unescape(cell.value) if isinstance(cell.value, str) else cell.value
    return value if cell.number_format == "General" else Styled(value, cell.number_format)


def read_formula(formula: Any, result: Any) -> Any:
    """Its last value. But programs store the post "=) hi" as a formula, with no value or a 0."""
    if not isinstance(formula, str):  # an array formula
        return read_cell(result)
    has_result = result.data_type == "b" or (
        result.value not in (None, 0) and result.data_type != "e"
    )
    if link := HYPERLINK.match(formula):
        return Styled(bare(read_cell(result)) if has_result else link[2] or link[1], link=link[1])
    code = NAMES.sub("", formula)
    is_text = (
        result.value is None
        or WORDS.search(code)
        or (result.data_type != "e" and not COMPUTED.search(code))
    )
    is_blank = result.value is None and result.data_type in ("s", "str")
    return formula if is_text and not has_result and not is_blank else read_cell(result)


def add_links(rows: list[list[Any]], archive: ZipFile, part: str) -> None:
    """openpyxl reads links only if it holds every cell as an object."""
    if get_rels_path(part) not in archive.namelist():
        return
    targets = {link.id: link.Target for link in get_dependents(archive, get_rels_path(part))}
    with archive.open(part) as xml:
        for _, node in iterparse(xml):
            if node.tag.endswith("}hyperlink") and (
                link := targets.get(node.get(f"{{{REL_NS}}}id"))
            ):
                link += f"#{node.get('location')}" if node.get("location") else ""
                left, top, right, bottom = range_boundaries(node.get("ref"))
                for row in rows[top - 1 : bottom]:
                    for at, cell in enumerate(row[left - 1 : right], left - 1):
                        row[at] = Styled(bare(cell), getattr(cell, "number_format", None), link)
            node.clear()


def has_more_than_cells(archive: ZipFile) -> bool:
    return any(
        OTHER_PARTS.search(name)
        or (re.search("worksheets/|styles", name) and OTHER_MARKUP.search(archive.read(name)))
        for name in archive.namelist()
    )
