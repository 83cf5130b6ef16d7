"""`affront serve` as a process: its scores, its key, its limits, and how it shares its time."""

import asyncio
import json
import re
import socket
from concurrent.futures import ThreadPoolExecutor
from html import unescape

import pytest
from hypothesis import given
from hypothesis import strategies as st
from starlette.exceptions import HTTPException
from starlette.requests import Request

import gated
from affront.http.bodies import MOST_BYTES, MOST_HELD, Bodies
from affront.serve.scheduler import CROWD, MOST_WAITING, Post, portions, size
from running import affront, wait_for
from servers import ANALYZE, KEY, SUGGEST, reply_to, served

SCORE = "/v1/score"
POSTS = [
    "Thanks, that helped a lot.",
    "You are a stupid idiot",
    "I will find you and kill you",
    "> You stupid idiot\n\nPlease do not talk like that.",
    "Das ist heute wirklich ein schöner Tag 🙂",
    "",
    "The weather is fine today. " * 200 + "Shut up, you stupid idiot.",
    "x" * 200_001,
]
LONG_HOLD = f"{gated.HOLD} " + "and so on " * 300


@pytest.fixture(scope="module", params=["compact", "linear"])
def bundled(request, tmp_path_factory):
    with served(tmp_path_factory.mktemp("server"), "--model", request.param) as server:
        server.model = request.param
        yield server


@pytest.fixture
def gate(tmp_path):
    model = gated.save(tmp_path / "model")
    with served(tmp_path, "--model", model, "--trust", gated.CLASS, key=KEY) as server:
        yield server


def hold(server, text, count=1):
    """A request that keeps one of the server's threads, the count-th to be kept."""
    connection, held = server.send(SCORE, {"text": text}), server.folder / "held"
    wait_for(lambda: held.exists() and len(held.read_text()) == count)
    return connection


def hold_both(server):
    return [hold(server, gated.HOLD, count) for count in (1, 2)]


def line_up(server, texts, lane="short"):
    connections = [server.send(SCORE, {"text": text}) for text in texts]
    wait_for(lambda: server.metric("waiting", lane=lane) == len(texts))
    return connections


def let_go(server):
    (server.folder / "go").touch()


def test_a_post_gets_the_scores_of_affront_score_alone_or_among_others(bundled):
    records = "\n".join(json.dumps({"text": post}) for post in POSTS).encode()
    options = "--model", bundled.model, "--format", "jsonl", "--to", "jsonl", "--explain"
    printed = affront("score", "-", *options, stdin=records).stdout
    expected = [
        {
            name.removeprefix("pred_"): cell
            for name, cell in json.loads(line).items()
            if name != "text"
        }
        for line in printed.splitlines()
    ]
    together = bundled.ask(SCORE, {"texts": POSTS, "explain": True}).body["results"]
    assert [{name: row[name] for name in expected[0]} for row in together] == expected
    assert [row["needs_review"] for row in together[:2]] == [False, True]

    with ThreadPoolExecutor(8) as clients:
        alone = list(clients.map(lambda post: bundled.ask(SCORE, {"text": post}).body, 3 * POSTS))
    for row in together:
        del row["passage"]
    assert [body["results"][0] for body in alone] == 3 * together

    perspective = bundled.analyze(POSTS[1]).body["attributeScores"]["TOXICITY"]["summaryScore"]
    (openai,) = bundled.ask("/v1/moderations", {"input": POSTS[1]}).body["results"]
    assert perspective["value"] == openai["category_scores"]["harassment"] == together[1]["score"]
    assert openai["flagged"]


def test_only_the_scores_that_a_model_has_are_given(bundled):
    has_threat = "threat" in bundled.ask(SCORE, {"text": "hi"}).body["results"][0]
    assert (
        "THREAT" in bundled.analyze("hi", "TOXICITY", "THREAT").body["attributeScores"]
    ) == has_threat
    assert bundled.analyze("hi", "THREAT").status == (200 if has_threat else 400)


@pytest.mark.parametrize("body", [{}, {"text": "a", "texts": []}, {"txet": "a"}, {"text": 1}, b""])
def test_a_wrong_request_says_what_is_wrong(bundled, body):
    status, body, _ = bundled.ask(SCORE, body)
    assert (status, body["error"]["reason"]) == (400, "INVALID_REQUEST")


def test_with_no_key_set_loopback_takes_any(bundled):
    for headers in {}, {"authorization": "Bearer anything"}:
        assert bundled.ask(SCORE, {"text": "hi"}, headers).status == 200


def test_the_body_that_javas_client_sends_is_read(bundled):
    headers = {"connection": "Upgrade, HTTP2-Settings", "upgrade": "h2c", "http2-settings": "AA"}
    assert bundled.ask(SCORE, {"text": "hi"}, headers).status == 200


def test_the_docs_need_no_network_and_their_examples_work(bundled):
    page = bundled.ask("/docs").body
    assert not re.search(r"<script|<link|<img|url\(|@import", page)
    assert set(bundled.ask("/openapi.json").body["paths"]) == set(
        re.findall(r"<h3>\w+ (.*?)<", page)
    )
    assert "<code>affront score</code>" in page
    examples = re.findall(r"<pre>curl (\S+) -d '(.*?)'</pre>", page)
    assert len(examples) == 4
    for url, body in examples:
        assert bundled.ask(url.removeprefix(bundled.url), unescape(body)).status == 200


def test_bodies_and_batches_have_limits(bundled):
    declared = bundled.send(SCORE, b"", {"content-length": str(MOST_BYTES + 1)})
    assert reply_to(declared).status == 413  # before any of it has been sent
    assert bundled.ask(SCORE, iter([b" " * 100_000] * (1 + MOST_BYTES // 100_000))).status == 413
    assert bundled.ask(SCORE, {"texts": ["a"] * 1001}).status == 413
    assert len(bundled.ask(SCORE, {"texts": ["a"] * 1000}).body["results"]) == 1000


def test_slow_clients_hold_up_nobody(bundled):
    slow = [bundled.send(SCORE, b'{"text": ', {"content-length": "14"}) for _ in range(50)]
    assert bundled.ask(SCORE, {"text": "hi"}).status == 200
    for connection in slow[1:]:
        connection.close()
    slow[0].send(b'"hi"}')
    assert reply_to(slow[0]).status == 200
    assert "Traceback" not in bundled.log()


def test_it_does_not_start_beyond_loopback_without_a_key(monkeypatch):
    monkeypatch.setenv("AFFRONT_KEY", " ")
    assert "AFFRONT_KEY" in affront("serve", "--host", "0.0.0.0", "--port", 0, ok=False).stderr


def test_a_port_that_is_taken_is_named(bundled):
    assert "--port" in affront("serve", "--port", bundled.port, ok=False).stderr


def test_a_key_is_needed_once_it_is_set_and_neither_it_nor_a_post_is_logged(gate):
    secret = "my secret diary"
    body = {"text": secret}
    for path, headers in (f"{SCORE}?key={KEY}", {}), (SCORE, {"x-goog-api-key": KEY}):
        assert gate.ask(path, body, headers).status == 200
    for path, status in (SCORE, 401), ("/v1/moderations", 401), (ANALYZE, 400), (SUGGEST, 400):
        for query in "", f"?key={KEY[:-1]}", "?key=%ff":
            refusal = gate.ask(path + query, body, {})
            assert (refusal.status, "API key" in refusal.body["error"]["message"]) == (status, True)
    assert gate.ask("/health", headers={}).status == 200
    assert gate.analyze("hi", secret).status == 400
    assert gate.ask(f"/secret?key={KEY}", body).status == 404
    assert gate.ask(SCORE, {"text": f"{secret} {gated.BREAK}"}).status == 500

    metrics = gate.ask("/metrics").body
    assert gate.stop() == 0
    counts = re.findall(r" (\d+) request\(s\) to .* refused: API_KEY_INVALID", gate.log())
    assert sum(map(int, counts)) == 12
    assert "NOT_FOUND" in gate.log()
    assert "ValueError" in gate.log()
    assert not re.search(f"secret|{KEY[:-1]}", gate.log() + metrics)
    assert {path.name for path in gate.folder.iterdir()} == {"model", "log", "batches"}


def test_requests_that_wait_are_scored_together_and_fail_apart(gate):
    held = hold_both(gate)
    waiting = line_up(gate, [*(f"idiot {number}" for number in range(20)), gated.BREAK])
    let_go(gate)
    assert [reply_to(each).status for each in held + waiting] == [200] * 22 + [500]
    assert "21" in (gate.folder / "batches").read_text().split()


def test_long_posts_and_batches_hold_up_no_short_post(gate):
    long = [hold(gate, LONG_HOLD), gate.send(SCORE, {"texts": [gated.HOLD] * 1000})]
    wait_for(lambda: gate.metric("waiting", lane="long") == 1)
    assert gate.analyze("You idiot").status == 200

    posts = [LONG_HOLD] * (MOST_WAITING["long"] - 1)
    long += [gate.send(SCORE, {"texts": [post, post]}) for post in posts]
    wait_for(lambda: gate.metric("waiting", lane="long") == MOST_WAITING["long"])
    assert gate.ask(SCORE, {"text": LONG_HOLD}).status == 429
    assert gate.analyze("You idiot").status == 200
    let_go(gate)
    assert {reply_to(each).status for each in long[1:]} == {200}


def test_a_crowd_that_would_be_answered_late_gets_429s(tmp_path):
    options = "--model", gated.save(tmp_path / "model"), "--trust", gated.CLASS, "--max-wait", 0
    with served(tmp_path, *options) as server:
        hold_both(server)
        waiting = line_up(server, ["hi"] * (CROWD["short"] + 10))
        let_go(server)
        replies = list(map(reply_to, waiting))
        assert sorted(reply.status for reply in replies) == [200] * CROWD["short"] + [429] * 10
        assert {reply.headers["retry-after"] for reply in replies} == {None, "1"}
        assert server.metric("refusals_total", reason="BUSY") == 10
        assert server.ask(SCORE, {"text": "hi"}).status == 200


def test_sigterm_lets_the_requests_in_hand_finish(gate):
    in_hand = hold_both(gate) + line_up(gate, ["hi"])
    gate.process.terminate()

    def is_closed():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", gate.port))

    wait_for(is_closed)
    let_go(gate)
    assert [reply_to(each).status for each in in_hand] == [200] * 3
    assert gate.process.wait(60) == 0


def request_of(*chunks):
    """Its client sends those, and then stalls unless the last is empty."""
    left = list(chunks)

    async def receive():
        if not left:
            await asyncio.Future()
        return {"type": "http.request", "body": left[0], "more_body": bool(left.pop(0))}

    return Request({"type": "http", "headers": []}, receive)


def test_stalled_and_large_bodies_are_let_go_and_leave_room_for_small_ones():
    async def status(bodies, *chunks):
        try:
            async with bodies.read(request_of(*chunks)):
                return 200
        except HTTPException as error:
            return error.status_code

    async def statuses():
        bodies, large = Bodies(most_seconds=0.01), bytes(MOST_BYTES)
        stalled = [status(bodies, large) for _ in range(MOST_HELD // MOST_BYTES)]
        found = await asyncio.gather(
            *stalled, status(bodies, large, b""), status(bodies, b"a", b"")
        )
        return [*found, await status(bodies, large, b"")]

    assert asyncio.run(statuses()) == [408, 408, 408, 408, 429, 200, 200]


@given(st.lists(st.text(max_size=200).map(Post)), st.integers(1, 300))
def test_portions_keep_every_post_in_order_within_the_size(posts, most):
    runs = list(portions(posts, most))
    assert [post for run in runs for post in run] == posts
    assert all(len(run) == 1 or 0 < sum(map(size, run)) <= most for run in runs)
