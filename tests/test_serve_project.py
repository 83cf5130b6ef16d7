"""`affront serve --project`: what reaches the project, and what must not."""

import csv
import sqlite3
from contextlib import closing

import pytest

import keywords
from affront.policy import Policy
from affront.review.project import STORE, Project
from running import affront, wait_for
from servers import KEY, PATH, SUGGEST, served

TRUST = "--trust", keywords.CLASS


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", PATH)
    (tmp_path / "model").mkdir()
    with Project.creating(tmp_path / "forum", keywords.save(tmp_path / "model"), [keywords.CLASS]):
        pass
    with served(tmp_path, "--project", "forum", *TRUST, key=KEY) as server:
        yield server


def decisions(server):
    options = "--project", "forum", *TRUST, "--export", "all.csv"
    affront("review", *options, cwd=server.folder)
    with (server.folder / "all.csv").open(encoding="utf-8-sig") as exported:
        return sorted((row["text"], row["decision"]) for row in csv.DictReader(exported))


def suggest(server, text, value, attribute="TOXICITY", **fields):
    scores = {attribute: {"summaryScore": {"value": value}}}
    return server.ask(SUGGEST, {"comment": {"text": text}, "attributeScores": scores} | fields)


def test_flagged_posts_join_the_queue_and_suggestions_become_decisions(server):
    private = {"doNotStore": True}
    replies = [
        server.analyze("Hello. You idiot", spanAnnotations=True),
        server.analyze("Hello. You idiot"),
        server.ask("/v1/score", {"texts": ["Good morning", "I want to die", "noob"]}),
        server.ask("/v1/moderations", {"input": "vermin"}),
        suggest(server, "noob", 0),
        suggest(server, "Sly but cruel", 1),
        suggest(server, "Nice hat", 1, "FLIRTATION"),
        server.analyze("secret idiot", **private),
        server.analyze("secret idiot", do_not_store=True),
        server.ask("/v1/score", {"text": "secret idiot"} | private),
        server.ask("/v1/moderations", {"input": "secret idiot"} | private),
        suggest(server, "secret idiot", 1, **private),
    ]
    assert {reply.status for reply in replies} == {200}
    assert server.stop() == 0
    assert decisions(server) == [
        ("Hello. You idiot", ""),
        ("I want to die", ""),
        ("Sly but cruel", "remove"),
        ("noob", "keep"),
        ("vermin", ""),
    ]
    files = [path for path in server.folder.rglob("*") if path.is_file()]
    assert not [path for path in files if b"secret" in path.read_bytes()]


def test_it_follows_the_projects_policy_as_that_changes(server):
    def label():
        return server.ask("/v1/score", {"text": "noob"}).body["results"][0]["label"]

    assert label() == "OFF"
    Policy(allow=("noob",)).write(server.folder / "forum/policy.toml")
    assert label() == "NOT"


def test_a_busy_project_holds_up_no_score_and_gets_its_posts_before_the_server_stops(server):
    with closing(sqlite3.connect(server.folder / "forum" / STORE)) as importer:
        importer.execute("BEGIN IMMEDIATE")
        assert [server.analyze(text).status for text in ("idiot", "noob")] == [200, 200]
        server.process.terminate()
    assert server.process.wait(60) == 0
    assert decisions(server) == [("idiot", ""), ("noob", "")]


def test_a_project_that_cannot_be_written_is_owned_up_to(server):
    (server.folder / "forum" / STORE).unlink()
    assert server.analyze("secret idiot").status == 200
    assert suggest(server, "secret idiot", 1).status == 503
    wait_for(lambda: server.metric("unstored_total") == 2)
    assert "did not reach the project" in server.log()
    assert "secret" not in server.log()


@pytest.mark.parametrize(
    ("key", "options", "problem"),
    [("", [], "AFFRONT_KEY"), (KEY, ["--model", "linear"], "own model"), (KEY, [], "not a review")],
)
def test_it_needs_a_key_a_project_and_no_other_model(tmp_path, monkeypatch, key, options, problem):
    monkeypatch.setenv("AFFRONT_KEY", key)
    done = affront("serve", "--port", 0, "--project", tmp_path, *options, ok=False)
    assert problem in done.stderr
