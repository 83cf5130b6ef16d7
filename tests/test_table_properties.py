"""Random posts come back exactly or are refused, and no input crashes or stalls a reader."""

import csv
import json
import time
from contextlib import suppress

import openpyxl
import pandas as pd
import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st

from affront import AffrontError
from affront.tables.columns import may_name_posts
from saving import CASES, as_csv, posts_in, read, saved

PIECES = [
    *(
        "you idiot",
        "nice day for it",
        "comment",
        "text",
        "id",
        "name",
        "7",
        "2024-05-01",
        "é",
        "🙂",
    ),
    *(
        ",",
        ", ",
        ";",
        "|",
        "\t",
        " ",
        '"',
        '""',
        "'",
        "\\",
        "\n",
        "\r\n",
        "=",
        "#",
        "<b>",
        "[",
        "{",
    ),
]
POST = (
    st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join)
    | st.text(st.characters(categories=["L", "N", "P", "S", "Zs"]), min_size=1, max_size=20)
).filter(str.strip)
POSTS = st.lists(POST, min_size=1, max_size=6)
LAYOUTS = st.sampled_from([["text"], ["id", "text"], ["text", "id"], ["id", "author", "text", "n"]])
SEPARATORS = st.sampled_from(",;\t|")
QUOTINGS = st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC])
ENCODINGS = st.sampled_from(["utf-8", "utf-8-sig", "utf-16"])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("files")


def table_of(posts, names):
    return [
        [{"text": post, "author": "ann"}.get(name, number) for name in names]
        for number, post in enumerate(posts)
    ]


def check(path, posts, names=(), header=True, separator=""):
    # These have the same bytes as files that mean something else. The manual lists them.
    assume(header or names != ["text"] or not may_name_posts(posts[0]))
    assume(header or not separator or not posts[0].startswith(" "))
    assume(separator != "\t" or not any("\n" in post and "\t" in post for post in posts))
    try:
        found = posts_in(path)
    except AffrontError as error:
        assert "--" in str(error), "a refusal names the option that settles it"
    else:
        assert found == posts


@example(["you idiot", "comment"], ["id", "text"], False, ",", csv.QUOTE_MINIMAL, "utf-8")
@example(["you;idiot", "a;b", "c;d"], ["text"], True, ",", csv.QUOTE_MINIMAL, "utf-8")
@example([";you idiot\n;"], ["id", "text"], False, ",", csv.QUOTE_MINIMAL, "utf-8")
@example(["you idiot\t"], ["id", "text"], False, ",", csv.QUOTE_MINIMAL, "utf-8")
@example(["you idiot\n", "fine"], ["text", "id"], False, "\t", csv.QUOTE_MINIMAL, "utf-8")
@given(POSTS, LAYOUTS, st.booleans(), SEPARATORS, QUOTINGS, ENCODINGS)
def test_written_by_csv(folder, posts, names, header, separator, quoting, encoding):
    assume(header or names != ["text"] or not set("".join(posts)) & set(",;|\t") - {separator})
    rows = [names] * header + table_of(posts, names)
    content = as_csv(rows, delimiter=separator, quoting=quoting, lineterminator="\r\n")
    check(saved(folder, content.encode(encoding)), posts, names, header, separator)


@example(["you idiot", "comment"], ["text"], True, ",", "csv")
@given(POSTS, LAYOUTS, st.booleans(), SEPARATORS, st.sampled_from(["csv", "csv.gz", "tsv"]))
def test_written_by_pandas(folder, posts, names, index, separator, extension):
    path = folder / f"posts.{extension}"
    pd.DataFrame(table_of(posts, names), columns=names).to_csv(path, index=index, sep=separator)
    check(path, posts, separator=separator)


@given(POSTS, LAYOUTS, st.booleans())
def test_written_by_openpyxl(folder, posts, names, header):
    posts = [post.replace("\r", "") for post in posts]  # which XML itself drops
    book = openpyxl.Workbook()
    for row in [names] * header + table_of(posts, names):
        book.active.append(row)
    book.save(folder / "posts.xlsx")
    check(folder / "posts.xlsx", posts, names, header)


@given(POSTS, LAYOUTS, st.sampled_from(["array", "lines", "nested", "pages"]), st.booleans())
def test_written_by_json(folder, posts, names, shape, escaped):
    records = [dict(zip(names, row, strict=True)) for row in table_of(posts, names)]
    values = {
        "array": [records],
        "lines": records,
        "nested": [{"ok": True, "items": [{"snippet": record} for record in records]}],
        "pages": [{"data": [record]} for record in records],
    }[shape]
    content = "\n".join(json.dumps(value, ensure_ascii=escaped) for value in values)
    check(saved(folder, content, "posts.json"), posts)


@given(st.lists(POST.filter(lambda post: not set(post) & set("\r\n\t")), min_size=1, max_size=6))
def test_typed_as_lines(folder, posts):
    check(saved(folder, "\n".join(["A first post", *posts]), "posts.txt"), ["A first post", *posts])


def reads_or_refuses(path):
    with suppress(AffrontError):
        names, *rows = read(path)
        assert all(len(row) == len(names) for row in rows)
        assert len(posts_in(path)) == len(rows)


@given(st.sampled_from(sorted(CASES.iterdir())), st.data())
def test_damaged_files(folder, case, data):
    content = case.read_bytes()
    start = data.draw(st.integers(0, len(content)))
    patch = data.draw(st.binary(max_size=4) | st.sampled_from(PIECES).map(str.encode))
    end = start + data.draw(st.sampled_from([0, 1, 10, len(content)]))
    reads_or_refuses(saved(folder, content[:start] + patch + content[end:], case.name))


@given(
    st.lists(st.sampled_from([*PIECES, "\0", "\r"]), max_size=25), st.sampled_from(["a", "a.csv"])
)
def test_any_text(folder, pieces, name):
    reads_or_refuses(saved(folder, "".join(pieces), name))


KEYS = st.sampled_from(
    ["text", "body", "data", "columns", "replies", "type", "0", "key", "", "a.b"]
)


@given(
    st.recursive(
        st.none() | st.floats() | st.sampled_from([*PIECES, "\ud83d"]),
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    )
)
def test_any_json(folder, value):
    reads_or_refuses(saved(folder, json.dumps(value), "a.json"))


SIZE = 200_000
AWKWARD = {
    **{f"a{number}.csv": piece * SIZE for number, piece in enumerate(["a,", '"', " ", "<", "[ "])},
    "blank.csv": "\n" * SIZE + "id,text\n1,a",
    "signs.csv": "".join(f"text{chr(0x2200 + n)}" for n in range(40)) + "\nid,a" * (SIZE // 5),
    "wide.csv": (",".join(f"c{number}" for number in range(5000)) + "\n") * 8,
    "keys.jsonl": "".join(f'{{"text": "a", "k{number}": 1}}\n' for number in range(SIZE // 10)),
    "lists.json": json.dumps({f"k{n}x": [{"text": "a b"}] for n in range(5000)} | {"a": 1}),
    "thread.json": '{"text": "a b", "replies": [' * 100 + "]}" * 100,
}


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_files_are_read_or_refused_quickly(folder, name):
    path, started = saved(folder, AWKWARD[name], name), time.process_time()
    with suppress(AffrontError):
        posts_in(path)
    assert time.process_time() - started < 3
