"""`affront review` as a server: nothing lost, and no one let in."""

import resource

import httpx2 as httpx
import pytest

from affront.review.project import Project
from keywords import CLASS
from reviewing import decided, make_project, reviewing
from running import affront

pytestmark = pytest.mark.slow


def call(server, name, headers=None, **request):
    address = f"{server.url}/api/{name}"
    return httpx.post(address, json=request, headers=headers, timeout=60, trust_env=False)


def remove(server, post, headers=None):
    wanted = {"state": "any", "post": post}
    seen = call(server, "list", filter=wanted).json()["stamp"]
    decision = {"decision": "remove", "scope": "post", "moderator": "mo"}
    return call(server, "decide", headers, filter=wanted, seen=seen, **decision)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    project = make_project(tmp_path_factory.mktemp("served"))
    with reviewing("--project", project.folder) as server:
        server.project = project
        yield server


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "site.example"},
        {"host": "localhost.site.example:80", "origin": "http://localhost.site.example:80"},
        {"origin": "http://site.example"},
        {"origin": "http://127.0.0.1:1"},
        {"origin": "null"},
    ],
)
def test_another_site_can_neither_read_nor_change_anything(server, headers):
    assert call(server, "list", headers, filter={}).status_code == 403
    assert remove(server, 1, headers).status_code == 403
    assert decided(server.project) == {}


def test_a_tab_that_was_left_open_on_another_project_changes_nothing(server):
    assert remove(server, 1, {"affront-project": "an earlier one"}).status_code == 421
    assert decided(server.project) == {}


def test_a_link_or_a_frame_gets_nothing_either(server):
    with httpx.Client(base_url=server.url, trust_env=False) as client:
        assert client.get("/api/export").status_code == 405
        assert client.get("/..%2Fschema.sql").status_code == 404
        assert "frame-ancestors 'none'" in client.get("/").headers["content-security-policy"]


@pytest.mark.parametrize(
    ("name", "request_"),
    [
        ("list", {}),
        ("list", {"filter": {"state": "1 OR 1"}}),
        ("list", {"filter": {"since": "soon"}}),
        ("passage", {"post": 2**70}),
        ("erase", {"filter": {"state": "any"}, "seen": "8-36-0"}),
        ("export", {"format": "../x"}),
        ("set-policy", {"policy": {"thresholds": {"insult": 7}}, "seen": {}}),
    ],
)
def test_a_bad_request_gets_a_reason(server, name, request_):
    answer = call(server, name, **request_)
    assert (answer.status_code, answer.text[:9]) == (400, "Not done:")


def test_beyond_loopback_it_needs_a_key(server, monkeypatch):
    monkeypatch.delenv("AFFRONT_KEY", raising=False)
    done = affront("review", "--project", server.project.folder, "--host", "0.0.0.0", ok=False)
    assert "AFFRONT_KEY" in done.stderr
    with reviewing("--project", server.project.folder, key="secret") as guarded:
        for name in "project", "list", "export", "add":
            assert call(guarded, name, {"authorization": "Bearer secre"}).status_code == 401
            assert call(guarded, name).status_code == 401
        assert call(guarded, "project", {"authorization": "Bearer secret"}).status_code == 200


def test_a_confirmed_decision_survives_a_kill(tmp_path):
    folder = make_project(tmp_path).folder
    with reviewing("--project", folder) as server:
        assert [remove(server, post).status_code for post in (3, 4)] == [200, 200]
        server.kill()
    assert decided(Project.open(folder, [CLASS])) == {"3": "remove", "4": "remove"}


def test_a_full_disk_gives_an_honest_error(tmp_path):
    """A limit on the size of files stands in for it."""
    project = make_project(tmp_path)
    with reviewing("--project", project.folder) as server:
        assert remove(server, 1).status_code == 200
        unlimited = resource.prlimit(server.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (40_000, unlimited[1]))
        answer = remove(server, 2)
        assert answer.status_code == 507 and "disk" in answer.text
        resource.prlimit(server.pid, resource.RLIMIT_FSIZE, unlimited)
        assert remove(server, 3).status_code == 200
    assert decided(project) == {"1": "remove", "3": "remove"}
