"""A table as LaTeX floats that need only booktabs and graphicx. Every value is escaped."""

import re
import textwrap
import unicodedata
from collections.abc import Iterator

import pandas as pd
from anyascii import anyascii

from affront.report.cells import as_text, heading, intervals
from affront.report.styles import Style, best_cells

PREAMBLE = r"% Needs \usepackage{booktabs,graphicx}. In two columns, use table* for a wide one."
FLOAT = r"""\begin{table}[htbp]
\centering\small\setlength{\tabcolsep}{4pt}
\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%%
\begin{tabular}{@{}%(alignment)s@{}}
\toprule
%(header)s \\
\midrule
%(body)s
\bottomrule
\end{tabular}}
%(caption)s
\end{table}
"""
# An article's page, in characters and lines. A table that is still wider is scaled down.
WIDTH, LINES = 84, 42
GAP = 2  # between columns
NARROWEST_TEXT, LONGEST_WORD, WIDEST_HEADING = 22, 30, 14
MOST_INTERVALS_BESIDE = 4  # with more in a row, each goes under its figure
BLOCKS = ("task", "split", "corpus", "trained_on", "tested_on", "cases", "category", "kind")
# As the first column, one of these becomes a title above each block, after these words.
TITLES = {"corpus": "", "trained_on": "Trained on ", "cases": ""}

SYMBOLS = {
    **{symbol: "\\" + symbol for symbol in "&%$#_{}"},
    **{symbol: f"{{{symbol}}}" for symbol in "[*`"},  # else read with the \\ or the ! before them
    **{symbol: f"${symbol}$" for symbol in "<>|"},
    "\\": r"$\backslash$",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    '"': "''",
    "−": "$-$",
    "×": r"$\times$",
    "ß": r"{\ss}",
    "ø": r"{\o}",
    "æ": r"{\ae}",
    "ı": r"{\i}",
}
ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0306\u0307\u0308\u030a\u030c\u0327", "`'^~u.\"rvc", strict=True)
)


def escape(text: str) -> str:
    """Plain ASCII. A script that pdflatex has no font for is transliterated."""

    def spelt(character: str) -> str:
        letter, *marks = list(unicodedata.normalize("NFD", character))
        if character in SYMBOLS:
            return SYMBOLS[character]
        if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in ACCENTS:
            return f"\\{ACCENTS[marks[0]]}{{{letter}}}"
        return "".join(SYMBOLS.get(one, one) for one in anyascii(character) if one.isprintable())

    return re.sub("-(?=-)", "-{}", "".join(map(spelt, " ".join(text.split()))))


def number(text: str) -> str:
    """As papers set it: -0.250 is −.250."""
    return escape(re.sub(r"\b0\.(?=\d\d)", ".", text).replace("-", "−")) if text else "--"


def stacked(lines: list[str], alignment: str, place: str) -> str:
    if len(lines) == 1:
        return lines[0]
    return (
        rf"\begin{{tabular}}[{place}]{{@{{}}{alignment}@{{}}}}"
        + r"\\".join(lines)
        + r"\end{tabular}"
    )


def paragraph(text: str, width: int) -> str:
    """A path or a hash may break anywhere."""
    words = (
        r"\allowbreak{}".join(map(escape, re.findall(".{1,8}", word)))
        if len(word) > LONGEST_WORD
        else escape(word)
        for word in text.split()
    )
    return rf"\parbox[t]{{{width / 2}em}}{{\raggedright {' '.join(words)}\strut}}"


def block_starts(keys: pd.DataFrame) -> pd.Series:
    """A rule parts each task, split or corpus from the next, unless they are very short."""
    for count in range(keys.shape[1], 0, -1):
        starts = keys.iloc[:, :count].ne(keys.iloc[:, :count].shift()).any(axis=1)
        if starts.mean() < 0.4:
            return starts
    return pd.Series(False, keys.index)


class Table:
    def __init__(self, table: pd.DataFrame, style: Style) -> None:
        table = table.reset_index(drop=True)
        self.style, self.best = style, best_cells(table, style.systems)
        self.intervals, self.text = intervals(table), as_text(table)
        self.is_number = set(table.select_dtypes("number"))
        self.is_name = set(table.select_dtypes("float") if style.keeps_case else ()) - {"seeds"}
        hidden = {end for ends in self.intervals.values() for end in ends}
        hidden |= {name for name in table if (self.text[name] == "").all()}
        if "task" in table:
            self.text["task"] = self.text["task"].str.upper()
            hidden |= {"task"} if table["task"].nunique() == 1 else set()
        self.has_dagger = pd.Series(False, table.index)
        if "other_data" in table and self.is_number:
            hidden.add("other_data")
            self.has_dagger = self.text["other_data"] != ""
        self.columns = [name for name in table if name not in hidden]
        self.starts = block_starts(self.text[[name for name in self.columns if name in BLOCKS]])
        has_titles = self.columns[0] in TITLES and self.starts.any()
        self.title_column = self.columns.pop(0) if has_titles else None
        self.is_stacked = len({*self.intervals} - hidden) > MOST_INTERVALS_BESIDE
        self.widths = {name: self.natural_width(name) for name in self.columns}
        self.wrapped = self.share_out_width()

    def natural_width(self, name: str) -> int:
        width = max(self.text[name].str.len().max(), *map(len, heading(name).split()))
        if name in self.intervals:
            return max(width, 10) if self.is_stacked else width + 10
        return width

    def share_out_width(self) -> list[str]:
        """Columns of long text wrap, in the room that the others leave."""
        long = {name: width for name, width in self.widths.items() if width > NARROWEST_TEXT}
        long.pop("system", None)
        excess = sum(self.widths.values()) + GAP * (len(self.columns) - 1) - WIDTH
        while excess > 0 and max(long.values(), default=0) > NARROWEST_TEXT:
            long[max(long, key=long.__getitem__)] -= 1
            excess -= 1
        wrapped = [name for name, width in long.items() if width < self.widths[name]]
        self.widths |= long
        return wrapped

    def alignment(self, name: str) -> str:
        if name in self.intervals:
            return "c" if self.is_stacked else "l"
        return "r" if name in (*self.is_number, "seeds") else "l"

    def header(self, name: str) -> str:
        title = heading(name)
        if name not in self.is_name and title.split()[0] not in ("p", "sd"):
            title = title[0].upper() + title[1:]
        lines = textwrap.wrap(title, min(self.widths[name], WIDEST_HEADING), break_long_words=False)
        italic = [re.sub(r"^p\b(?!-)", "$p$", escape(line)) for line in lines]
        return stacked(italic, self.alignment(name), "b")

    def cell(self, row: int, name: str) -> str:
        text = self.text.at[row, name]
        if name not in self.is_number:
            words = paragraph(text, self.widths[name]) if name in self.wrapped else escape(text)
            return words + (r"$^\dagger$" if name == "system" and self.has_dagger[row] else "")
        figure = rf"\textbf{{{number(text)}}}" if self.best.at[row, name] else number(text)
        ends = [self.text.at[row, end] for end in self.intervals.get(name, ())]
        if not any(ends):
            return figure
        interval = rf"{{\scriptsize[{', '.join(map(number, ends))}]}}"
        return stacked([figure, interval], "c", "t") if self.is_stacked else f"{figure} {interval}"

    def height(self, row: int) -> int:
        wrapped = (
            textwrap.wrap(self.text.at[row, name], self.widths[name]) for name in self.wrapped
        )
        return max([1 + self.is_stacked, *map(len, wrapped)])

    def caption(self) -> str:
        notes = {
            escape(self.style.caption): True,
            r"95\% intervals are in brackets.": bool(self.intervals),
            "The best is in bold.": self.best.any(axis=None),
            r"$^\dagger$Also learned from other labelled data.": self.has_dagger.any(),
        }
        return " ".join(note for note, applies in notes.items() if applies)

    def pages(self) -> list[list[int]]:
        """The rows of each float. A block is parted only if no page can hold it."""
        pages: list[list[int]] = [[]]
        room = LINES
        for _, block in self.text.groupby(self.starts.cumsum()):
            heights = {row: self.height(row) for row in block.index}
            if room < sum(heights.values()) <= LINES:
                room = 0
            for row, height in heights.items():
                if height > room and pages[-1]:
                    pages, room = [*pages, []], LINES
                pages[-1].append(row)
                room -= height
            room -= 2 if self.title_column else 1
        return pages

    def body(self, rows: list[int]) -> Iterator[str]:
        for row in rows:
            if self.starts[row] and row != rows[0]:
                yield r"\midrule"
            if self.title_column and (self.starts[row] or row == rows[0]):
                title = escape(TITLES[self.title_column] + self.text.at[row, self.title_column])
                yield rf"\multicolumn{{{len(self.columns)}}}{{@{{}}l}}{{\emph{{{title}}}}} \\"
            yield " & ".join(self.cell(row, name) for name in self.columns) + r" \\"

    def floats(self, label: str) -> str:
        """One that is too long for a page goes on in further floats."""
        first = f"\\caption{{{self.caption()}}}\n\\label{{tab:{label}}}"
        further = rf"\caption{{Table~\ref{{tab:{label}}}, continued.}}"
        head = {
            "alignment": "".join(map(self.alignment, self.columns)),
            "header": " & ".join(map(self.header, self.columns)),
        }
        parts = (
            head | {"body": "\n".join(self.body(rows)), "caption": further if page else first}
            for page, rows in enumerate(self.pages())
        )
        return "\n".join([PREAMBLE, *(FLOAT % part for part in parts)])
