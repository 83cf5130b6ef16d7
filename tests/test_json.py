import json

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from affront import AffrontError
from affront.tables import json_values
from affront.tables.reading import Hints, open_table
from saving import cells, posts_in, read, saved

POSTS = A, B, C = ["Thanks, that helped", "you stupid idiot", "see you on Sunday"]
RECORDS = [{"id": number, "text": post} for number, post in enumerate(POSTS)]


def comment(post):
    return {"snippet": {"textDisplay": post, "authorDisplayName": "a fan of yours"}}


SHAPES = {
    "strings": POSTS,
    "strings under a key": {"comments": POSTS},
    "arrays": [[number, post] for number, post in enumerate(POSTS)],
    "pages": [RECORDS[:2], RECORDS[2:]],
    "two lists": {"train": RECORDS[:2], "test": RECORDS[2:]},
    "by day": {"2024-05-01": RECORDS[:2], "2024-05-02": RECORDS[2:]},
    "by id": {f"{number}": post for number, post in enumerate(POSTS)},
    "by author": dict(zip(["ann", "bo", "cy"], RECORDS, strict=True)),
    "wrapped": {"data": {"edges": [{"node": {"body": post}} for post in POSTS]}},
    "an unusual name": {"name": "a few words", "items": [{"said": post} for post in POSTS]},
    "in threads": [{"title": "cats or dogs", "comments": [record]} for record in RECORDS],
    "replies": [{"text": A, "replies": [{"text": B, "replies": [{"text": C}]}]}],
    "replies less deep": [
        {"snippet": {"topLevelComment": comment(A)}, "replies": {"comments": [comment(B)]}},
        {"snippet": {"topLevelComment": comment(C)}},
    ],
    "parts of posts": [
        {"text": post, "entities": {"hashtags": [{"text": "tag"}]}, "quoted": {"text": "a b"}}
        for post in POSTS
    ],
    "pieces": [{"text": [{"type": "bold", "text": post[:3]}, post[3:]]} for post in POSTS],
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("name", ["export.json", "export"])
def test_posts_are_found_in_any_shape(tmp_path, shape, name):
    assert posts_in(saved(tmp_path, json.dumps(SHAPES[shape], indent=1), name)) == POSTS


def test_a_reply_is_not_repeated_in_its_parent(tmp_path):
    path = saved(tmp_path, json.dumps(SHAPES["replies"]), "a.json")
    assert read(path) == [["text", "replies"], [A, "[]"], [B, "[]"], [C, ""]]


def test_a_shortened_post_is_scored_from_its_whole_copy(tmp_path):
    start, trailing = "I will say this only once, my friend:", "I wonder what he meant by that…"
    records = [
        {"text": f"{start}… https://x.example/1", "extended": {"full_text": f"{start} {B}"}},
        {"text": trailing, "quoted": {"text": f"{start} {B}"}},
    ]
    assert posts_in(saved(tmp_path, json.dumps(records), "a.json")) == [f"{start} {B}", trailing]


def test_two_fields_that_could_be_the_posts_are_asked_about(tmp_path):
    path = saved(tmp_path, json.dumps({"message": "all is well", "data": RECORDS}), "a.json")
    with pytest.raises(AffrontError, match="--text: 'message', 'text'"):
        posts_in(path)
    assert posts_in(path, "text") == posts_in(path, "data.text") == POSTS


def test_what_first_appears_far_down_is_not_missed(tmp_path):
    start = '{"text": "a calm day"}\n' * 600
    late_reply = saved(tmp_path, start + json.dumps({"text": A, "replies": RECORDS}), "a.jsonl")
    assert posts_in(late_reply)[600:] == [A, *POSTS]
    with pytest.raises(AffrontError, match="--text: 'text', 'body'"):
        posts_in(saved(tmp_path, start + json.dumps({"body": B}), "a.jsonl"))


@pytest.mark.parametrize("name", ["a.json", "a.parquet"])
@pytest.mark.parametrize("verdict", ["ok", "not at all acceptable"])
def test_labels_and_groups_by_dotted_path(tmp_path, name, verdict):
    records = [comment(post) | {"mod": {"verdict": verdict, "by": {"id": 7}}} for post in POSTS]
    saved(tmp_path, json.dumps({"items": records}), "a.json")
    pq.write_table(pa.Table.from_pylist(records), tmp_path / "a.parquet")
    with open_table(tmp_path / name, Hints(["mod.verdict", "Mod.By.ID"])) as table:
        assert cells(table, table.text_position(None)) == POSTS
        assert cells(table, table.position("mod.verdict", "--label")) == [verdict] * 3
        assert cells(table, table.position("Mod.By.ID", "--group")) == ["7"] * 3


def test_posts_take_a_named_field_from_their_thread(tmp_path):
    threads = [{"id": "t1", "comments": RECORDS[:2]}, {"id": "t2", "comments": RECORDS[2:]}]
    path = saved(tmp_path, json.dumps({"threads": threads}), "a.json")
    with open_table(path, Hints(["threads.id"])) as table:
        assert cells(table, table.text_position(None)) == POSTS
        assert cells(table, table.position("threads.id", "--group")) == ["t1", "t1", "t2"]


@pytest.mark.parametrize("orient", ["columns", "index", "split", "records", "values", "table"])
def test_every_layout_of_pandas(tmp_path, orient):
    pd.DataFrame(RECORDS).assign(by="ann").to_json(tmp_path / "a.json", orient=orient)
    assert posts_in(tmp_path / "a.json") == POSTS


@pytest.mark.parametrize("block", range(1, 40, 3))
def test_values_that_straddle_blocks(tmp_path, monkeypatch, block):
    monkeypatch.setattr(json_values, "BLOCK", block)
    records = [*RECORDS, {"id": -1.5e10, "text": 'a "🙂" \\ ]', "x": [True, None]}] * 5
    for content in json.dumps(records), "\n".join(map(json.dumps, records)):
        assert posts_in(saved(tmp_path, content, "a.json")) == [row["text"] for row in records]
