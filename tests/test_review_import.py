"""Getting posts and decisions into a review project, and out again."""

import json
import sqlite3
from datetime import UTC, datetime
from unicodedata import normalize

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from affront.errors import AffrontError
from affront.review import queue, times
from affront.review.export import export
from affront.review.importing import Options, add_files
from affront.review.project import STORE, Project
from affront.scoring import Scoring
from affront.tables.reading import Hints, open_table
from affront.tables.writing import Writer
from reviewing import NAMES, WEEK, add, decide, decided, exported, make_project, shown, write_csv
from running import affront

NOON = datetime(2026, 4, 3, 12, tzinfo=UTC).timestamp()


@pytest.fixture
def project(tmp_path):
    return make_project(tmp_path)


def test_every_post_comes_back_with_its_own_columns_and_who_decided(project):
    decide(project, "remove", post=3, moderator="=Zoë")
    decide(project, "skip", post=2)
    rows = exported(project)
    assert [[row[name] for name in NAMES] for row in rows] == WEEK
    assert [row["decision"] for row in rows] == ["", "", "remove", "", "", "", "", ""]
    assert (rows[2]["decided_by"], rows[2]["pred_reasons"]) == ("'=Zoë", "insult")
    assert datetime.fromisoformat(rows[2]["decided_at"]).tzinfo == UTC


@pytest.mark.parametrize("format", ["xlsx", "parquet", "jsonl", "csv"])
def test_an_export_can_start_another_project(project, tmp_path, format):
    add(project, [["9", "@eve", "", "=1+1, idiot"]])
    decide(project, "remove", post=9)
    decide(project, "keep", post=2)
    export(project, out := tmp_path / f"out.{format}")
    assert "0 new" in add_files(project, [out], Options())[0]
    other = make_project(tmp_path / "other", rows=[])
    add_files(other, [out], Options())
    assert decided(other) == {"2": "keep", "9": "remove"}
    assert list(exported(other)[0]) == list(exported(project)[0])


def test_a_seen_post_is_not_queued_again_and_an_edited_one_is(project):
    decide(project, "keep", "queue")
    edited = ["2", "bob", "2026-05-04 10:00", "Well, damn you, idiot"]
    line = add(project, [edited, *WEEK[2:], ["9", "bob", "2026-05-19 10:00", "what a noob"]])
    assert "2 new post(s), 2 of them flagged; 6 seen before" in line
    first, _ = shown(project)
    card = queue.take(project.store, "page", [first])
    assert card["text"] == edited[3]
    assert card["version"] == {"text": "Well, damn", "decision": "keep", "is_later": False}


def test_without_ids_posts_are_known_by_content_author_and_time(project):
    rows = [row[1:] for row in WEEK]
    rows += [["bob", "2026-05-12T15:00:00+02:00", " what a  noob"]] * 2  # post 5, then a copy
    assert "2 new post(s)" in add(project, rows, NAMES[1:])
    assert "0 new post(s)" in add(project, rows, NAMES[1:])
    assert "1 new post(s)" in add(project, [["eve", *rows[0][1:]]], NAMES[1:])


def test_another_program_may_spell_ids_and_accents_in_its_own_way(project):
    number, author, time, text = WEEK[6]
    assert "0 new" in add(project, [[f"{number}.0", author, time, normalize("NFD", text)]])


def test_files_that_overlap_can_be_given_together(tmp_path):
    project = make_project(tmp_path, rows=[])
    files = [write_csv(tmp_path / f"{at}.csv", WEEK[at : at + 5]) for at in (0, 3)]
    add_files(project, files, Options())
    assert [row["id"] for row in exported(project)] == list("12345678")


def test_columns_are_remembered_and_files_may_differ_in_them(tmp_path):
    project = make_project(tmp_path, rows=[])
    add(project, [["x", "idiot", "spam"]], ["who", "said", "decision"], text="said", author="who")
    add(project, [["red", "y", "noob"]], ["colour", "Who", "said"])
    assert shown(project, author="y") == [2]
    first, second = exported(project)
    assert (first["imported_decision"], first["decision"]) == ("spam", "")
    assert (first["colour"], second["colour"]) == ("", "red")


def test_nested_columns_are_found(tmp_path):
    project = make_project(tmp_path, rows=[])
    post = {"id": 7, "text": "idiot \ud83d", "user": {"id": 1, "name": "ana"}, "created_utc": NOON}
    (file := tmp_path / "posts.jsonl").write_text(json.dumps(post))
    add_files(project, [file], Options())
    card = queue.take(project.store, "page", [1])
    assert (card["outside_id"], card["author"], card["time"]) == ("7", "ana", NOON)


def test_labels_become_decisions_but_never_overrule_a_moderator(project):
    decide(project, "keep", post=3)
    labels = ["OK", "", "Spam ", "spam", "ok", "", "", ""]
    rows, names = [[*row, one] for row, one in zip(WEEK, labels, strict=True)], [*NAMES, "verdict"]
    line = add(project, rows, names, ["spam"], label="verdict")
    assert "3 decision(s) brought in; 1 label(s) left out" in line
    assert decided(project) == {"1": "keep", "3": "keep", "4": "remove", "5": "keep"}
    add(project, [[*WEEK[0], "spam"]], names)
    assert decided(project)["1"] == "remove"


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_a_filled_in_queue_decides_on_repeats_too(tmp_path, format):
    rows = [*WEEK, ["9", "@eve", "2026-05-20 10:00", "@ana you vermin"]]
    project, sheet = make_project(tmp_path, rows), tmp_path / f"queue.{format}"
    with open_table(write_csv(tmp_path / "posts.csv", rows), Hints()) as table:
        Writer(sheet).write(*Scoring(project.model(), table, 3).review_queue(5))
    filled = pd.read_csv(sheet) if format == "csv" else pd.read_excel(sheet)
    filled["decision"] = filled["id"].map({9: "Remove", 5: "keep"})
    getattr(filled, "to_csv" if format == "csv" else "to_excel")(sheet, index=False)
    assert "0 new" in add_files(project, [sheet], Options())[0]
    assert decided(project) == {"9": "remove", "5": "keep", "6": "keep"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"label": "verdict"}, "'maybe' in 'verdict' is neither remove nor keep"),
        ({"label": "verdict", "positive": ["remov"]}, "'remov' is none of the labels"),
        ({"positive": ["remove"]}, "--positive needs --label"),
        ({"author": "writer"}, "no column is named 'writer'"),
        ({"time": "when"}, "'03/04/2026' can be read in two ways"),
    ],
)
def test_a_failed_import_changes_nothing(project, options, message):
    def contents():
        with project.store.reading() as db:
            return list(db.iterdump())

    before = contents()
    rows = [[f"post {at}", "remove", ""] for at in range(2100)] + [["last", "maybe", "03/04/2026"]]
    with pytest.raises(AffrontError, match=message):
        add(project, rows, ["text", "verdict", "when"], **options)
    assert contents() == before


def test_a_failed_first_import_leaves_no_folder(tmp_path):
    write_csv(tmp_path / "posts.csv", WEEK)
    files = "posts.csv", "missing.csv"
    done = affront("review", *files, "--project", "p", "--model", "linear", cwd=tmp_path, ok=False)
    assert "missing.csv" in done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["posts.csv"]


def test_the_command_imports_erases_and_exports(tmp_path):
    write_csv(tmp_path / "posts.csv", WEEK)
    (tmp_path / "p").mkdir()
    options = "--project", "p", "--model", "linear", "--erase-author", "bob", "--export", "out.csv"
    done = affront("review", "posts.csv", *options, cwd=tmp_path)
    assert "8 new post(s)" in done.stderr and "Erased 3 post(s)" in done.stderr
    assert list(pd.read_csv(tmp_path / "out.csv")["id"]) == [1, 4, 6, 7, 8]


def test_other_folders_and_stores_are_refused(project, tmp_path):
    with pytest.raises(AffrontError, match="not a review project"):
        Project.open(tmp_path)
    db = sqlite3.connect(project.folder / STORE)
    db.execute("PRAGMA user_version = 99")
    db.close()
    with pytest.raises(AffrontError, match="newer affront"):
        Project.open(project.folder)
    (project.folder / STORE).write_bytes(b"not a database" * 100)
    with pytest.raises(AffrontError, match="not a database"):
        Project.open(project.folder)


@pytest.mark.parametrize(
    "cell",
    [
        "2026-04-03T12:00:00Z",
        "2026-04-03 14:00+02:00",
        "2026/04/03 12:00",
        "03.04.2026 12:00",
        "Fri Apr 03 12:00:00 +0000 2026",
        "3 April 2026, 12:00 PM",
        "46115.5",
        f"{NOON:.0f}",
        f"{NOON:.0f}000",
    ],
)
def test_times_are_read_as_exports_spell_them(cell):
    assert times.seconds(cell) == NOON


@pytest.mark.parametrize("cell", ["", "yesterday", "12:00", "5", "April 3", "9" * 400])
def test_a_time_is_never_made_up(cell):
    assert times.seconds(cell) is None


@given(st.text("0123456789 :-+./TZAprilPM", max_size=30))
def test_any_cell_is_a_time_that_can_be_shown_or_none(cell):
    found = times.seconds(cell)
    assert found is None or datetime.fromisoformat(times.spelt(found)).year >= 1970


@pytest.mark.parametrize(
    ("cells", "day_first"),
    [
        (["03/04/2026 12:00", "25/04/2026"], None),
        (["04/03/2026 12:00", "04/25/2026"], None),
        (["03/04/2026 12:00"], True),
    ],
)
def test_the_order_of_day_and_month_comes_from_the_whole_column(tmp_path, cells, day_first):
    project = make_project(tmp_path, rows=[])
    add(project, [["hello there", cell] for cell in cells], ["text", "date"], day_first=day_first)
    assert queue.take(project.store, "page", [1])["time"] == NOON
