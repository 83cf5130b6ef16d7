import csv
import io
import json

import pandas as pd
import pytest

from affront import AffrontError
from affront.training import labels as own
from running import affront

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
    (tmp_path / "posts.csv").write_text(POSTS)
    return tmp_path / "posts.csv"


def test_every_row_comes_back_and_agrees_with_python(posts, compact):
    done = affront("score", posts)
    scored, texts = rows(done.stdout), [row["Comment"] for row in rows(POSTS)]
    assert [row["id"] for row in scored] == ["007", "2", "3", "4", "5"]
    assert scored[1]["Comment"] == "'=) thanks, Ann"
    expected = compact.predict(texts)
    assert [row["pred_label"] for row in scored] == list(expected["label"].fillna(""))
    assert [float(row["pred_score"] or 0) for row in scored] == list(expected["score"].fillna(0))
    assert "4 ok, 1 empty, 0 not_english, 0 too_long" in done.stderr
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


def test_the_queue_folds_repeats_across_batches(tmp_path):
    lines = [f"a calm day number {number}" for number in range(45_000)]
    lines[5] = lines[30_000] = lines[44_000] = "you stupid fucking idiot"
    (tmp_path / "posts.csv").write_text("\n".join(["text", *lines]))
    first = rows(affront("score", tmp_path / "posts.csv", "--top", 3, "--model", "linear").stdout)[
        0
    ]
    assert (first["pred_row"], first["pred_repeats"]) == ("6", "3")


def labelled(tmp_path, labels):
    table = pd.DataFrame(
        {"text": [f"post number {n}" for n in range(len(labels))], "label": labels}
    )
    table.to_csv(tmp_path / "labelled.csv", index=False)
    return tmp_path / "labelled.csv"


def test_labels_are_tidied_and_blanks_are_unlabelled(tmp_path):
    path = labelled(tmp_path, ["ok", "OK ", "ok", "1", "1.0", "1", "", " ", "#N/A"])
    settings = {"text": None, "label": "Label", "group": None, "sheet": None, "encoding": None}
    assert list(own.read_rows(path, settings)[0]["label"]) == ["ok"] * 3 + ["1"] * 3 + [""] * 3


@pytest.mark.parametrize(
    ("labels", "message"),
    [(["ok"] * 30, "every labelled post is 'ok'"), (["ok"] * 30 + ["bad"] * 3, "'bad' has 3")],
)
def test_labels_that_cannot_be_learned_are_refused(tmp_path, labels, message):
    done = affront(
        "train", labelled(tmp_path, labels), "--label", "label", "-o", tmp_path / "model", ok=False
    )
    assert message in done.stderr
    assert done.stderr.count("\n") == 1
    assert [file.name for file in tmp_path.iterdir()] == ["labelled.csv"]


def test_training_never_replaces_a_folder_that_is_not_a_model(posts, tmp_path):
    done = affront("train", posts, "--label", "id", "-o", tmp_path, "--force", ok=False)
    assert "choose another folder" in done.stderr


@pytest.mark.parametrize(
    ("labels", "named", "positive"),
    [
        (["toxic", "toxic", "not toxic"], [], ["toxic"]),
        (["1", "1", "0"], [], ["1"]),
        (["ok", "spam", "abuse"], [], ["abuse", "spam"]),
        (["x", "x", "y"], [], ["y"]),
        (["0", "1", "2"], [], []),
        (["Hate", "1", "2"], ["hate", "1.0"], ["1", "Hate"]),
    ],
)
def test_the_positive_labels(labels, named, positive):
    assert own.positive_labels(pd.Series(labels), named) == positive


def test_repeats_and_groups_stay_in_one_fold():
    table = pd.DataFrame(
        {
            "id": map(str, range(60)),
            "text": [f"post {n // 2}" + "!" * (n % 2) for n in range(60)],
            "group": [f"author {n // 3}" if n < 30 else "" for n in range(60)],
            "label": ["ok", "bad"] * 30,
        }
    )
    table["fold"] = own.deal_folds(table["label"], own.linked_groups(table), 5)
    assert table.groupby(table.index // 2)["fold"].nunique().max() == 1
    assert table[:30].groupby("group")["fold"].nunique().max() == 1
    assert table[30:]["fold"].nunique() > 1
    with pytest.raises(AffrontError, match="too few examples"):
        own.deal_folds(table["label"], own.linked_groups(table.assign(group="one")), 5)
