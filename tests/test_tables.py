import bz2
import csv
import gzip
import json
import lzma
from compression import zstd
from datetime import datetime
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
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
from saving import CASES, as_csv, posts_in, read, saved

ROWS = [
    ["id", "comment", "note"],
    ["007", 'A 12" pizza; fine, thanks', "None"],
    ["1234567890123456789", "The café is shut\nuntil nine", "N/A"],
    ["3", "You are a fool", ""],
]


CLEAN = as_csv(ROWS)
POSTS = ["Thanks, that helped", "you stupid idiot", "see you on Sunday"]

SAVED_AS = {
    "clean": CLEAN,
    "BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": as_csv(ROWS, delimiter="\t").encode("utf-16"),
    "UTF-32": CLEAN.encode("utf-32"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "semicolons": as_csv(ROWS, delimiter=";"),
    "CRLF": as_csv(ROWS, lineterminator="\r\n"),
    "all quoted": as_csv(ROWS, quoting=csv.QUOTE_ALL),
    "empty rows": as_csv([[], ROWS[0], ["", "", ""], *ROWS[1:3], [], ROWS[3], [" "]]),
    "a title": "Forum export, March\n\n" + CLEAN,
    "a padded title": as_csv([["Forum export", "", ""], ["Made by", "Ann", ""], *ROWS]),
    "a sep line": "sep=;\n" + as_csv(ROWS, delimiter=";"),
    "trailing separators": as_csv([[*row, ""] for row in ROWS]),
    "details above": "# Exported: today\n# Source: forum\n" + CLEAN,
    "many empty rows above": "\n" * 600 + CLEAN,
    "colons": as_csv(ROWS, delimiter=":"),
    "single quotes": as_csv(ROWS, quotechar="'", quoting=csv.QUOTE_ALL),
    "a short last row": as_csv([*ROWS[:3], ROWS[3][:2]]),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_files_as_people_save_them(tmp_path, way):
    assert read(saved(tmp_path, SAVED_AS[way])) == ROWS


@pytest.mark.parametrize(
    "rows",
    [
        [["text", "note"], ["hello", " see me"], ["you idiot", ""]],
        [["user", "text"], ["ann", "Well, no"], ["Bo Li", " you idiot"]],
        [["user", "text", "label"], ["ann", "hi", "1"], ["bo", "fine by me"], ["cy", "go away"]],
    ],
)
def test_spaces_and_short_rows_are_not_taken_for_cut_posts(tmp_path, rows):
    posts = [row[rows[0].index("text")] for row in rows[1:]]
    assert posts_in(saved(tmp_path, as_csv(rows))) == posts


@pytest.mark.parametrize(
    "lines",
    [["love it &#128514;", "you idiot &amp;"], ["On 25 May you took my content and my comment"]],
)
def test_signs_within_posts_make_no_columns(tmp_path, lines):
    assert posts_in(saved(tmp_path, "\n".join(lines))) == lines


def test_broken_characters_are_replaced_only_if_the_user_says_so(tmp_path):
    path = saved(tmp_path, "id,text\n1,ça a été\n2,cut d".encode() + b"\xc3\n")
    with pytest.raises(AffrontError, match="utf-8:replace"):
        posts_in(path, encoding="utf-8")
    assert posts_in(path, encoding="utf-8:replace") == ["ça a été", "cut d\ufffd"]


def test_a_word_above_a_long_column_of_numbers_is_its_name(tmp_path):
    assert read(saved(tmp_path, "toxic\n" + "0\n" * 30)) == [["toxic"], *[["0"]] * 30]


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
        ("a.xlsx", "", "it is empty"),
        ("a.parquet", "", "it is empty"),
        ("a.csv", CLEAN.encode("utf-16-le"), "--encoding"),
        ("a.txt", "ты полный идиот\r\n".encode("utf-16-le") * 2, "--encoding"),
        ("a.tsv", 'id\ttext\n1\t"No" he said\n2\tfine\n3  idiot\n', "line 4 has 1 cells"),
        ("a.csv", "Name,What did you think of it?\nann,you idiot\n", "--no-header"),
        ("a.jsonl", '{"text": "a"}\n{"text": \n', "line 2 is not valid JSON"),
        ("a.xlsx", "not a workbook", "not an Excel workbook"),
        ("a.parquet", "not parquet", "cannot read"),
        ("a.xls", "old", "save it as .xlsx"),
        ("a.csv", "id,text\n1,hello\nyou idiot\n2,ok\n", "line 3 has 1 cells"),
        ("a.csv", "id,text\n1,hello\nyou idiot, go\n2,ok\n3,fine\n", "line 3 .* part of its post"),
        ("a.csv", "text,label\nWell, you idiot\nfine by me,0\n", "line 2 .* part of its post"),
        ("a.csv", "id,text,note\n1,Well, idiot,\n2,ok,x\n", "line 2 has 4 cells"),
        ("a.csv", "1,comment\n2,you idiot\n", "--no-header"),
        ("a.csv", "you idiot,none\nfine by me,0\n", "--no-header"),
        ("a.csv", "you idiot\n\ncomment\nfine\n", "--no-header"),
        ("a.csv", "Please like, comment, share\nWell, no, idiot\n", "--no-header"),
        ("a.csv", "id,text\n1,ты полный идиот\n".encode("cp1251"), "--encoding"),
        ("a.csv", "id,text\n1,ça a été\n2,".encode() + b"\xe9", "not wholly UTF-8"),
        ("a.csv.gz", gzip.compress(CLEAN.encode())[:-12], "ended before"),
        ("a.zst", zstd.compress(CLEAN.encode())[:-5], "ended before"),
        ("a.json", '[{"text": "a"},', "cut short"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.yaml", "- text: hello", "does not read .yaml"),
        ("a.txt", "<comments><c>hello</c></comments>", "does not read XML"),
        ("a.csv", "<!DOCTYPE html>\n<p>Sign in</p>", "does not read HTML"),
    ],
    ids=lambda value: repr(value)[:30],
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
        ("jigsaw-mt-sample/train_en.es.tsv", 10_000),
        ("wassa2018/trial-v3.csv", 9591),
        ("jigsaw-sample/test_examples.csv", 101),
        ("olid/olid-training-v1.0.tsv", 13_240),
    ],
)
def test_public_files_lose_no_row(mirror, name, rows):
    assert len(read(mirror / name)) == rows + 1


@pytest.mark.parametrize(
    "lines",
    [
        ["Please like, comment, subscribe"],
        ["Please like, comment, subscribe", "You idiot, nobody asked, go"],
        ["you idiot", "name, comment", "ok, fine"],
        ["comment", "you idiot"],
        ["like,comment,subscribe", "you idiot", "fine"],
        ["<b>hello</b>", "<p>you idiot</p>"],
        ["[deleted]", "{hello} you"],
        ["12/03/2024, 10:00 - Ann: hello", "12/03/2024, 10:01 - Bo: you idiot"],
    ],
)
def test_each_line_of_a_list_is_one_whole_post(tmp_path, lines):
    assert posts_in(saved(tmp_path, "\n".join(lines), "posts.txt")) == lines


@pytest.mark.parametrize(
    ("rows", "header"),
    [
        ([[post] for post in POSTS], None),
        ([["Forum export"], [], ["Comment"], *([post] for post in POSTS)], None),
        ([["Beitrag"], *([post] for post in POSTS)], True),
        ([[number, post] for number, post in enumerate(POSTS)], None),
        ([["ann", post] for post in POSTS], None),
        (list(zip(["ann", "bo", "cy"], POSTS, strict=True)), False),
        ([["Wer", "Was"], *zip(["ann", "bo", "cy"], POSTS, strict=True)], True),
        ([["Timestamp", "What did you think of it?"], *(["2024-05-01", p] for p in POSTS)], None),
        ([["clean_text", "category"], *([post, "a"] for post in POSTS)], None),
        ([["Made:", "today"], [], ["author", "comment"], *(["ann", p] for p in POSTS)], None),
    ],
)
@pytest.mark.parametrize("name", ["posts.csv", "posts.xlsx"])
def test_headers_and_titles(tmp_path, rows, header, name):
    saved(tmp_path, as_csv(rows))
    with xlsxwriter.Workbook(tmp_path / "posts.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    assert posts_in(tmp_path / name, header=header) == POSTS


@pytest.mark.parametrize(
    "content",
    [
        "id,post\n1,10\n2,11\n",
        "user,bio,said\nann,I love long walks,idiot\n",
        "post,comment\nhello there my friend,idiot\n",
    ],
)
def test_a_column_is_not_taken_for_the_posts_on_weak_signs(tmp_path, content):
    with pytest.raises(AffrontError, match="--text"):
        posts_in(saved(tmp_path, content))


@pytest.mark.parametrize(
    ("encoding", "post"),
    [
        *(
            ("cp1252", post)
            for post in ["é", "Ça a été très élevé", "hyvää päivää", "“ok” – it’s €3…", "“Gruß”"]
        ),
        *(
            (encoding, post)
            for encoding in ["utf-8", "utf-8-sig", "utf-16"]
            for post in ["é", "ты идиот", "你是个白痴", "ⓐ ¤¤§ z̶a̶l̶", "أنت غبي 🙂" * 9000]
        ),
    ],
    ids=lambda value: value[:10],
)
def test_other_languages(tmp_path, encoding, post):
    assert posts_in(saved(tmp_path, f"id,text\n1,{post}\n".encode(encoding))) == [post]


@pytest.mark.parametrize(
    ("suffix", "codec"), [("gz", gzip), ("bz2", bz2), ("xz", lzma), ("zst", zstd)]
)
def test_compressed_files_are_read_to_their_last_part(tmp_path, suffix, codec):
    content = codec.compress(CLEAN[:30].encode()) + codec.compress(CLEAN[30:].encode())
    assert read(saved(tmp_path, content, f"posts.csv.{suffix}")) == ROWS


def test_zstandard_with_the_largest_window(tmp_path):
    packer = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 31})
    content = packer.compress(CLEAN.encode()) + packer.flush()
    assert read(saved(tmp_path, content, "posts.csv.zst")) == ROWS


def test_missing_values_of_every_library_are_null():
    missing = [
        None,
        float("nan"),
        pd.NA,
        pd.NaT,
        np.datetime64("NaT", "s"),
        pa.scalar(None, pa.string()),
    ]
    assert as_text([*missing, pa.scalar("a")]).to_pylist() == [*[None] * len(missing), "a"]
    assert as_text(pa.chunked_array([["a"], [None]])).to_pylist() == ["a", None]


@pytest.mark.parametrize("name", ["out.json", "out.jsonl"])
def test_json_output_is_valid(tmp_path, name):
    batch = [[float("nan")], [{"a": [float("inf")]}], ["half \ud83d"], [Decimal("1.10")]]
    Writer(tmp_path / name).write(["a", "a_3", "a", "b"], [batch, [[]] * 4, batch])
    content = (tmp_path / name).read_text()
    content = content if name == "out.json" else f"[{','.join(content.splitlines())}]"
    record = {"a": None, "a_3": {"a": [None]}, "a_3_3": "half \ud83d", "b": "1.10"}
    assert json.loads(content, parse_constant=pytest.fail) == [record, record]


def test_no_rows_are_an_empty_json_array(tmp_path):
    Writer(tmp_path / "out.json").write(["a"], [])
    assert json.loads((tmp_path / "out.json").read_text()) == []


def copied(source, target):
    with open_table(source, Hints()) as table:
        Writer(target).write(table.names, table.batches())
    return target


def test_a_workbook_keeps_links_and_number_formats(tmp_path):
    _, _, link, code = openpyxl.load_workbook(
        copied(CASES / "link.xlsx", tmp_path / "out.xlsx")
    ).active[2]
    assert (link.value, link.hyperlink.target) == ("open post", "https://x.example/post/1")
    assert (code.value, code.number_format) == (7, "00000")


def test_a_workbook_keeps_text_that_looks_like_its_own_markup(tmp_path):
    source = CASES / "escapes.xlsx"
    assert read(copied(source, tmp_path / "out.xlsx")) == read(source)


def test_formulas_give_their_values_unless_they_are_posts(tmp_path):
    formulas = [
        ("=) you idiot", 0, "=) you idiot"),
        ("=)", 0, "=)"),
        ("=you are an idiot", "#NAME?", "=you are an idiot"),
        ("=( you idiot", 0, "=( you idiot"),
        ("=A2-A2", 0, "0"),
        ("=COUNTIF(A:A, Posts[first name])", 0, "0"),
        ('=IF(A2,"a b c")', "a b c", "a b c"),
        ('=HYPERLINK("https://x.example/#1","open")', 0, "open"),
    ]
    with xlsxwriter.Workbook(tmp_path / "in.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "text")
        for number, (formula, result, _) in enumerate(formulas, 1):
            sheet.write_formula(number, 0, formula, None, result)
    assert posts_in(tmp_path / "in.xlsx") == [post for _, _, post in formulas]
    link = openpyxl.load_workbook(copied(tmp_path / "in.xlsx", tmp_path / "out.xlsx")).active["A9"]
    assert (link.hyperlink.target, link.hyperlink.location) == ("https://x.example/", "1")


def test_a_second_sheet_that_could_be_more_posts_is_asked_about(tmp_path):
    with pd.ExcelWriter(tmp_path / "in.xlsx") as book:
        pd.DataFrame({"text": POSTS}).to_excel(book, sheet_name="May")
        pd.DataFrame({"text": POSTS}).to_excel(book, sheet_name="June", header=False)
    with pytest.raises(AffrontError, match="--sheet: May, June"):
        posts_in(tmp_path / "in.xlsx")
    assert posts_in(tmp_path / "in.xlsx", sheet="june") == POSTS
