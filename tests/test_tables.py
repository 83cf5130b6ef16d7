import csv
import io
import json
from datetime import datetime

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from affront import AffrontError
from affront.tables.reading import Hints, open_table
from affront.tables.table import as_text
from affront.tables.writing import Writer

ROWS = [
    ["id", "comment", "note"],
    ["007", 'A 12" pizza; fine, thanks', "None"],
    ["1234567890123456789", "The café is shut\nuntil nine", "N/A"],
    ["3", "You are a fool", ""],
]


def as_csv(rows=ROWS, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return text.getvalue()


def read(path, **hints):
    with open_table(path, Hints(**hints)) as table:
        batches = [
            [as_text(cells).fill_null("").to_pylist() for cells in batch]
            for batch in table.batches()
        ]
        return [table.names, *(list(row) for batch in batches for row in zip(*batch, strict=True))]


def saved(tmp_path, content, name="posts.csv"):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return tmp_path / name


SAVED_AS = {
    "clean": as_csv(),
    "BOM": as_csv().encode("utf-8-sig"),
    "UTF-16": as_csv(delimiter="\t").encode("utf-16"),
    "Windows-1252": as_csv().encode("cp1252"),
    "semicolons": as_csv(delimiter=";"),
    "CRLF": as_csv(lineterminator="\r\n"),
    "all quoted": as_csv(quoting=csv.QUOTE_ALL),
    "empty rows": as_csv([[], ROWS[0], ["", "", ""], *ROWS[1:3], [], ROWS[3], [" "]]),
    "a title": "Forum export, March\n\n" + as_csv(),
    "a padded title": as_csv([["Forum export", "", ""], ["Made by", "Ann", ""], *ROWS]),
    "a sep line": "sep=;\n" + as_csv(delimiter=";"),
    "trailing separators": as_csv([[*row, ""] for row in ROWS]),
    "a short last row": as_csv([*ROWS[:3], ROWS[3][:2]]),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_files_as_people_save_them(tmp_path, way):
    assert read(saved(tmp_path, SAVED_AS[way])) == ROWS


def test_an_accent_far_down_a_windows_file(tmp_path):
    content = "id,text\n" + "1,plain words here\n" * 20_000 + "2,café\n"
    assert read(saved(tmp_path, content.encode("cp1252")))[-1] == ["2", "café"]


@pytest.mark.parametrize(
    "posts",
    [['"Never" he said', "fine by me"], ['"it opens here', "the middle one", 'and shuts here"']],
)
def test_quotes_in_an_unquoted_file_swallow_no_rows(tmp_path, posts):
    rows = [[f"{post}", "OTHER"] for post in posts]
    content = "".join("\t".join(row) + "\n" for row in rows)
    assert read(saved(tmp_path, content, "posts.txt")) == [["column1", "column2"], *rows]


def test_single_columns_are_not_split_at_commas(tmp_path):
    posts = ["Well, no", "", "Yes, please"]
    expected = [["text"], *([post] for post in posts)]
    assert read(saved(tmp_path, "\n".join(posts), "posts.txt")) == expected
    assert read(saved(tmp_path, "\n".join(["text", *posts]))) == expected
    assert read(saved(tmp_path, as_csv(expected))) == expected


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "id,text\n1,fine\n2,well, no\n3,ok\n", "line 3 has 3 cells"),
        ("a.csv", 'id,text\n1,"a, b"\n2,"never closed\n3,ok\n', "line 3 has a quote"),
        ("a.csv", "", "it is empty"),
        ("a.csv", as_csv().encode("utf-16-le"), "--encoding"),
        ("a.jsonl", '{"text": "a"}\n{"text": \n', "line 2 is not a JSON object"),
        ("a.xlsx", "not a workbook", "not an Excel workbook"),
        ("a.parquet", "not parquet", "cannot read"),
        ("a.xls", "old", "save it as .xlsx"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(tmp_path, name, content, cause):
    with pytest.raises(AffrontError, match=cause):
        read(saved(tmp_path, content, name))


@pytest.mark.parametrize(
    ("header", "wanted", "position"),
    [
        ("id,Comment ,x", None, 1),
        ("id,Beitrag,x", None, 1),
        ("post,Beitrag,x", None, 1),
        ("a,B,c", "b", 1),
        ("a,b,c", "3", 2),
    ],
)
def test_finding_the_text_column(tmp_path, header, wanted, position):
    with open_table(saved(tmp_path, f"{header}\n1,some words of a post,y\n"), Hints()) as table:
        assert table.text_position(wanted) == position


def test_a_text_column_that_is_not_obvious_is_asked_for(tmp_path):
    path = saved(tmp_path, "question,answer\nwhere is the station,just round the corner\n")
    with (
        open_table(path, Hints()) as table,
        pytest.raises(AffrontError, match="1 'question', 2 'answer'"),
    ):
        table.text_position(None)


CELLS = st.text(st.characters(codec="utf-8", exclude_characters="\0")) | st.text(
    '",;\t\r\n=@<r>/_x0 '
)


@pytest.mark.parametrize("extension", ["csv", "tsv", "jsonl", "parquet"])
@given(cells=st.lists(CELLS, min_size=1, max_size=5))
def test_any_cell_survives_writing_and_reading(tmp_path_factory, extension, cells):
    path = tmp_path_factory.getbasetemp() / f"trip.{extension}"
    cells = [
        *cells,
        "two\nlines",
    ]  # where each line is a full row, a tab-separated file has no quoting
    ids = [str(number) for number in range(len(cells))]
    Writer(path, raw=True).write(["id", "text"], [[ids, cells]])
    assert read(path, columns=["text"]) == [
        ["id", "text"],
        *map(list, zip(ids, cells, strict=True)),
    ]


def test_would_be_formulas_are_escaped_in_csv_and_numbers_are_not(tmp_path):
    writer = Writer(tmp_path / "out.csv")
    writer.write(["text"], [[["=1+1", "@ann hi", "+ok", "-2+3", " =A1", "-5", "+3.5", "a=b"]]])
    assert writer.path.read_text().split("\n")[1:-1] == [
        "'=1+1",
        "'@ann hi",
        "'+ok",
        "'-2+3",
        "' =A1",
        "-5",
        "+3.5",
        "a=b",
    ]
    assert writer.escaped == 5


def test_a_workbook_keeps_text_as_text_and_other_cells_as_they_are(tmp_path):
    cells = [
        "=1+1",
        "007",
        "https://example.org",
        "<r>a & b</r>",
        "#NAME?",
        7,
        2.5,
        True,
        datetime(2020, 1, 2, 3),
    ]
    Writer(tmp_path / "out.xlsx").write(["text"], [[[*cells, 1234567890123456789]]])
    written = [
        row[0] for row in openpyxl.load_workbook(tmp_path / "out.xlsx").active.iter_rows(min_row=2)
    ]
    assert [cell.value for cell in written] == [*cells, "1234567890123456789"]
    assert {cell.data_type for cell in written[:5]} == {"s"}


def test_a_cell_too_long_for_excel_is_refused_and_leaves_no_file(tmp_path):
    with pytest.raises(AffrontError, match="32,767"):
        Writer(tmp_path / "out.xlsx").write(["text"], [[["x" * 40_000]]])
    assert list(tmp_path.iterdir()) == []


def test_a_workbook_with_a_title_an_error_cell_and_several_sheets(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "in.xlsx") as book:
        book.add_worksheet("About").write_row(0, 0, ["Made by", "Ann"])
        sheet = book.add_worksheet("Posts")
        sheet.write(0, 0, "Forum export")
        for number, row in enumerate(ROWS, 2):
            sheet.write_row(number, 0, row)
        sheet.write_formula(5, 2, "=oops", None, "#NAME?")
    assert read(tmp_path / "in.xlsx") == [*ROWS[:3], [*ROWS[3][:2], "#NAME?"]]
    with pytest.raises(AffrontError, match="did you mean 'Posts'"):
        read(tmp_path / "in.xlsx", sheet="Post")


def test_json_and_parquet_keep_their_types(tmp_path):
    records = [
        {"id": 1234567890123456789, "text": "a", "tags": ["x"]},
        {"id": None, "text": "b", "tags": []},
    ]
    pq.write_table(pa.Table.from_pylist(records), tmp_path / "in.parquet")
    for source, target in (
        ("in.parquet", "mid.parquet"),
        ("mid.parquet", "mid.jsonl"),
        ("mid.jsonl", "out.jsonl"),
    ):
        with open_table(tmp_path / source, Hints()) as table:
            Writer(tmp_path / target).write(table.names, table.batches())
    assert list(map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())) == records


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("davidson2017/labeled_data.csv", 24_783),
        ("ethos/Ethos_Dataset_Binary.csv", 998),
        ("germeval2018/germeval2018.test.txt", 3532),
        ("germeval2018/germeval2018.training.txt", 5009),
        ("hasoc2019/english_dataset.tsv", 5852),
        ("jigsaw-sample/test_examples.csv", 101),
        ("olid/olid-training-v1.0.tsv", 13_240),
    ],
)
def test_public_files_lose_no_row(mirror, name, rows):
    assert len(read(mirror / name)) == rows + 1
