import csv
import gzip
import io
import json
import os
import select
import subprocess
import sys
from collections import Counter
from datetime import date
from decimal import Decimal
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from typer.testing import CliRunner

from affront import AffrontError, Scorer, scoring
from affront.cli import app
from affront.tables.reading import Hints, open_table
from running import affront
from saving import CASES, posts_in, read, saved

POSTS = """id,Comment
007,You are a stupid liar
2,"=) thanks, Ann"
3,
4,YOU ARE A STUPID LIAR
5,What a dumb clown
"""


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.fixture
def posts(tmp_path):
    return saved(tmp_path, POSTS)


@pytest.fixture
def score(monkeypatch):
    """The command in this process, less its tuning of the process's memory."""
    monkeypatch.setattr("affront.cli.score.prepare_for_scoring", lambda: None)

    def run(*arguments):
        command = ["score", *map(str, arguments), "--model", "linear"]
        done = CliRunner().invoke(app, command, catch_exceptions=False)
        assert done.exit_code == 0, done.stderr
        return done.stdout

    return run


def test_every_row_comes_back_and_agrees_with_python(posts, compact):
    done = affront("score", posts)
    scored, texts = rows(done.stdout), [row["Comment"] for row in rows(POSTS)]
    assert [row["id"] for row in scored] == ["007", "2", "3", "4", "5"]
    assert scored[1]["Comment"] == "'=) thanks, Ann"
    expected = compact.predict(texts)
    assert [row["pred_label"] for row in scored] == list(expected["label"].fillna(""))
    assert [float(row["pred_score"] or 0) for row in scored] == list(expected["score"].fillna(0))
    assert "4 ok, 1 empty, 0 unsupported_language, 0 too_long" in done.stderr
    assert "--raw" in done.stderr


def test_standard_input_and_single_posts():
    piped = affront("score", "--raw", "--model", "linear", stdin=b"=) hello, you\nsecond line\n")
    assert [row["text"] for row in rows(piped.stdout)] == ["=) hello, you", "second line"]
    assert rows(affront("score", "--post", "You stupid idiot").stdout)[0]["pred_label"] == "OFF"


def test_nothing_is_overwritten_unasked(posts, tmp_path):
    out = tmp_path / "out.csv"
    affront("score", posts, "-o", out, "--model", "linear")
    before = out.read_text()
    assert "--force" in affront("score", posts, "-o", out, ok=False).stderr
    assert "pred_label" in affront("score", out, "-o", tmp_path / "again.csv", ok=False).stderr
    affront("score", out, "-o", out, "--model", "linear", "--force")
    assert out.read_text() == before
    assert {file.name for file in tmp_path.iterdir()} == {"posts.csv", "out.csv"}


def test_the_review_queue(posts, tmp_path):
    affront("score", posts, "--top", 2, "-o", tmp_path / "queue.jsonl")
    queue = list(map(json.loads, (tmp_path / "queue.jsonl").read_text().splitlines()))
    assert {(row["id"], row["pred_repeats"], row["pred_row"]) for row in queue} == {
        ("007", 2, 1),
        ("5", 1, 5),
    }
    assert queue[0]["pred_score"] >= queue[1]["pred_score"]
    assert all(row["decision"] is None and row["pred_passage"] in row["Comment"] for row in queue)


def test_the_queue_merges_duplicates_across_batches(tmp_path, monkeypatch):
    monkeypatch.setattr(scoring, "BULK_BYTES", 50_000)
    lines = [f"a calm day number {number}" for number in range(9000)]
    lines[5] = lines[4000] = lines[8900] = "you stupid fucking idiot"
    sizes = []
    with open_table(saved(tmp_path, "\n".join(["text", *lines])), Hints()) as table:
        job = scoring.Scoring(Scorer.load("linear"), table, 0, advance=sizes.append)
        names, (batch,) = job.review_queue(3)
    assert sizes == [2000, 2000, 2000, 2000, 1000]
    first = {name: cells[0].as_py() for name, cells in zip(names, batch, strict=True)}
    assert (first["text"], first["pred_row"], first["pred_repeats"]) == (lines[5], 6, 3)


def test_the_queue_counts_empty_rows(score):
    assert rows(score(CASES / "pred-row.csv", "--top", 1))[0]["pred_row"] == "4"


@pytest.mark.parametrize("count", [2, 0])
def test_the_queue_keeps_its_columns_types(score, tmp_path, count):
    table = pa.table(
        {
            "id": pa.array([1, None], pa.int8()),
            "text": pa.array(["a calm day", "you stupid idiot"], pa.string_view()),
            "day": [date(2024, 5, 1)] * 2,
            "fee": [Decimal("1.10")] * 2,
            "tags": [["a"], []],
            "forum": pa.array(["a", "b"]).dictionary_encode(),
        }
    )
    pq.write_table(table[:count], tmp_path / "in.parquet")
    score(tmp_path / "in.parquet", "--top", 1, "-o", tmp_path / "out.parquet")
    queue, given = (pq.read_table(tmp_path / name) for name in ("out.parquet", "in.parquet"))
    assert queue.select(table.column_names).schema == given.schema
    assert queue.select(table.column_names).to_pylist() == given[1:].to_pylist()
    assert queue["decision"].type == pa.large_string()


@pytest.mark.parametrize("to", ["json", "jsonl"])
def test_json_can_be_printed(score, posts, to):
    printed = score(posts, "--to", to)
    found = json.loads(printed) if to == "json" else list(map(json.loads, printed.splitlines()))
    assert [row["pred_status"] for row in found] == ["ok", "ok", "empty", "ok", "ok"]
    assert (found[1]["Comment"], found[2]["pred_score"]) == ("=) thanks, Ann", None)


def answers(lines, *options):
    """Each line is sent only once the one before it has its answer."""
    command = [sys.executable, "-m", "affront", "score", "--model", "linear", "--to", "jsonl"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*command, *options], **pipes) as process:
        try:
            for line in lines:
                os.write(process.stdin.fileno(), f"{line}\n".encode())
                assert select.select([process.stdout], [], [], 60)[0], "no answer"
                yield json.loads(process.stdout.readline())
        finally:
            process.stdin.close()
    assert process.returncode == 0


def test_lines_on_standard_input_are_answered_as_they_come():
    posts = ["Please like, comment, subscribe", "", "you stupid idiot", "café", "long " * 120_000]
    assert [answer["text"] for answer in answers(posts)] == posts


def test_json_lines_are_answered_as_they_come_with_all_their_keys():
    records = [{"id": 1, "text": "hello"}, {"id": 2, "text": "you stupid idiot", "edited": True}]
    found = list(answers(map(json.dumps, records)))
    assert [answer["pred_label"] for answer in found] == ["NOT", "OFF"]
    own = [{key: row[key] for key in row if not key.startswith("pred_")} for row in found]
    assert own == records


def test_posts_under_another_key_stop_a_stream():
    read_end, write_end = os.pipe()
    os.write(write_end, b'{"text": "hello"}\n')
    with open_table(Path(f"/dev/fd/{read_end}"), Hints(prints_records=True)) as table:
        os.write(write_end, b'{"body": "you idiot"}\n')
        os.close(write_end)
        with pytest.raises(AffrontError, match="--text: 'text', 'body'"):
            list(table.batches())
    os.close(read_end)


@pytest.mark.parametrize(
    "content", [POSTS.encode("utf-16"), gzip.compress(POSTS.encode())], ids=["UTF-16", "gzip"]
)
def test_tables_on_standard_input(content):
    scored = rows(affront("score", "--model", "linear", stdin=content).stdout)
    assert [row["id"] for row in scored] == ["007", "2", "3", "4", "5"]


@pytest.mark.parametrize(
    ("name", "content", "options", "loss"),
    [
        ("a.csv", POSTS, ["--top", 1], "rows outside the queue"),
        ("a.csv", "Forum export\n\n" + POSTS, [], "rows above its header"),
        ("a.csv", gzip.compress(POSTS.encode()), [], "compression"),
        ("a.csv", '{"text": "hello", "id": 1}', [], "format"),
        ("a.json", (CASES / "slack.json").read_bytes(), [], "nesting"),
        ("a.xlsx", (CASES / "link.xlsx").read_bytes(), [], "other sheets"),
        ("a.xlsx", (CASES / "smiley.xlsx").read_bytes(), [], "formulas"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
@pytest.mark.parametrize("link", [None, os.symlink, os.link])
def test_the_input_is_never_replaced_with_less(score, tmp_path, name, content, options, loss, link):
    out = source = saved(tmp_path, content, name)
    before = source.read_bytes()
    if link:
        link(source, out := tmp_path / f"link-{name}")
    with pytest.raises(AffrontError, match=loss):
        score(source, "-o", out, "--force", *options)
    assert source.read_bytes() == before


@pytest.mark.parametrize("extension", ["csv", "xlsx", "json", "jsonl", "parquet"])
def test_a_scored_file_can_be_rescored_in_place(score, posts, tmp_path, extension):
    score(posts, "-o", out := tmp_path / f"out.{extension}")
    before = read(out)
    score(out, "-o", out, "--force")
    assert read(out) == before


def test_a_queue_keeps_links(score, tmp_path):
    score(CASES / "link.xlsx", "--top", 1, "-o", tmp_path / "out.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert sheet["C2"].hyperlink.target == "https://x.example/post/1"


def test_rescoring_drops_all_our_columns_and_none_of_the_users(score, tmp_path):
    ours = scoring.arranged(["label", "score", "status", "spam", "passage", "row"])
    names = ["text", "pred_before", *(f"pred_{name}" for name in ours), "pred_after", "decision"]
    path = saved(tmp_path, ",".join(names) + "\nyou stupid idiot,a,X,1,2,ok,stale,9,b,keep\n")
    assert {
        name: cell if name in ("pred_before", "pred_after", "decision") else None
        for name, cell in rows(score(path, "--force"))[0].items()
    } == {
        **dict.fromkeys(["text", *(f"pred_{name}" for name in Scorer.load("linear").columns())]),
        "pred_before": "a",
        "pred_after": "b",
        "decision": "keep",
    }


def test_a_new_queue_keeps_earlier_decisions(score, tmp_path):
    path = saved(tmp_path, "text,decision,review_decision\nyou stupid idiot,bad,remove\n")
    (row,) = rows(score(path, "--top", 1, "--force"))
    assert (row["decision"], row["review_decision"], row["review_decision_2"]) == (
        "bad",
        "remove",
        "",
    )


FRIEND, THANKS, IDIOT = "hello there my friend", "thanks for the help there", "you stupid idiot"
EXPORTED = [
    "Thanks, that guide was very clear.",
    "You are a useless idiot.",
    "See you at the fair on Sunday 😊",
    "Nobody asked you, loser.",
    "🖕",
]
FETCHED = [
    "Thanks, that really helped me",
    "You are an absolute idiot and a moron",
    "What a lovely day for a walk",
]
LINES = {path.name: path.read_text().splitlines() for path in CASES.glob("lines-*.txt")}
# The posts in each file, or what its refusal says.
EXPECTED = LINES | {
    "one-column.csv": (CASES / "one-column.csv").read_text().splitlines()[1:],
    "extra-cell.csv": "line 2 has 3 cells",
    "no-header.csv": "--header or --no-header",
    "pandas-index.csv": [FRIEND, "you stupid idiot fool"],
    "one-stray-quote.csv": "line 2 has a quote",
    "pred-row.csv": ["nice day for it", IDIOT],
    "wrong-column.csv": ["fuck you", "idiot"],
    "cjk.csv": ["你是个白痴", "谢谢你的帮助"],
    "long-entity.csv": [FRIEND, (CASES / "long-entity.csv").read_text().splitlines()[2][2:]],
    "smiley.xlsx": ["thanks for the help", "=) you are a stupid idiot"],
    "hidden-sheet.xlsx": [THANKS, "you are a stupid idiot"],
    "space-sheet.xlsx": [FRIEND],
    "late-note.xlsx": [FRIEND] * 600,
    "link.xlsx": [FRIEND],
    "escapes.xlsx": [
        "literal _x0041_ and x005F_ here",
        "<r>hello</r> you idiot",
        "<r>a & b <c></r>",
        "ctrl \x01 \r\n and _x000D_ here",
    ],
    "comments_array.json": EXPORTED,
    "discord_chat_exporter.json": EXPORTED,
    "slack.json": FETCHED,
    "telegram_result.json": EXPORTED,
    "messenger_message_1.json": EXPORTED,
    "twarc2_pages.jsonl": EXPORTED,
    "youtube-api.jsonl": FETCHED,
    "reddit_comments.zst": [*EXPORTED, "[deleted]", "[removed]"],
    "twitter_tweets.js": EXPORTED,
    "disqus_export.xml": "does not read .xml",
}


@pytest.mark.parametrize("path", sorted(CASES.iterdir()), ids=lambda path: path.name)
def test_files_as_people_export_them(path):
    if isinstance(expected := EXPECTED[path.name], str):
        with pytest.raises(AffrontError, match=expected):
            posts_in(path)
    else:
        assert posts_in(path) == expected


def test_the_option_that_a_refusal_names_settles_it(score):
    scored = rows(score(CASES / "no-header.csv", "--no-header"))
    assert [row["column2"] for row in scored] == ["you idiot", "what a lovely day for it", THANKS]


def test_a_note_beside_the_table_is_one_more_column():
    assert ["558", FRIEND, "check this"] in read(CASES / "late-note.xlsx")


def test_the_summary_keeps_a_label_that_is_a_number_apart_from_its_count():
    assert scoring.counted(Counter({"1": 1180, "spam": 420})) == '1,180 labelled "1", 420 spam'
