"""Live translation, against a stand-in for the service on loopback."""

import http.server
import threading
import time
from itertools import pairwise
from urllib.parse import parse_qs, urlparse

import pytest

from affront import AffrontError
from affront.papers.ltl_ude.round_trips import read_round_trips
from affront.training.translation.cache import Cache
from affront.training.translation.online import OnlineTranslator
from affront.training.translation.round_trip import round_trip

LIMITS = {"service": "google", "requests_per_second": 200, "timeout": 0.3, "attempts": 3}


class Service(http.server.BaseHTTPRequestHandler):
    """Adds the target language to each text, unless a fault is scripted for that text."""

    def do_GET(self):
        query = {key: values[0] for key, values in parse_qs(urlparse(self.path).query).items()}
        text = query.get("q") or query["text"]
        self.server.seen.append((text, time.monotonic()))
        fault = (self.server.faults.get(text) or [None]).pop(0)
        if fault == "hang":
            time.sleep(0.6)
            return
        reply = {"echo": text, "error text": "Error 500 (Server Error)!!1 That’s an error."}
        translation = reply.get(fault, f"{text} {query.get('tl')}")
        page = f'<div class="result-container">{translation}</div>'
        self.send_response(fault if isinstance(fault, int) else 200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write(b"<p>nothing</p>" if fault == "no result" else page.encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def service():
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Service) as server:
        server.seen, server.faults = [], {}
        server.url = f"http://127.0.0.1:{server.server_port}/"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def translate(service, folder, texts, max_failed_share=0.5, **limits):
    settings = LIMITS | {"url": service.url} | limits
    legs = [
        (OnlineTranslator(*pair, settings), folder / pair[0])
        for pair in (("en", "ru"), ("ru", "en"))
    ]
    return round_trip(texts, legs, max_failed_share)


FAULTS = [429, 500, "no result", "error text", "hang"]


@pytest.mark.parametrize("fault", FAULTS)
def test_a_passing_fault_is_retried(service, tmp_path, fault):
    service.faults["hello"] = [fault, fault]
    assert translate(service, tmp_path, ["hello"]) == {"hello": "hello ru en"}


@pytest.mark.parametrize(
    ("text", "fault"),
    [*(("bad", fault) for fault in FAULTS), ("?!", "echo"), ("x" * 5000, None)],
    ids=lambda value: str(value)[:10],
)
def test_a_failed_text_is_counted_and_left_out(service, tmp_path, caplog, text, fault):
    caplog.set_level("INFO")
    service.faults[text] = [fault] * 3
    assert translate(service, tmp_path, [text, "good"]) == {"good": "good ru en"}
    assert "1 failed" in caplog.text


def test_too_many_failures_stop_the_job_and_nothing_is_translated_twice(service, tmp_path):
    service.faults["third one"] = [500] * 3
    texts = ["first", "second", "third one", "first"]
    with pytest.raises(AffrontError, match="1 of 3 texts failed, the last because of RequestError"):
        translate(service, tmp_path, texts, max_failed_share=0.1)
    service.seen.clear()
    assert len(translate(service, tmp_path, texts)) == 3
    assert [text for text, _ in service.seen if " ru" not in text] == ["third one"]


def test_requests_are_spaced_and_retries_back_off(service, tmp_path):
    service.faults["a b"] = [429, 429]
    translate(service, tmp_path, ["a b", "c d"], requests_per_second=10)
    gaps = [later - earlier for (_, earlier), (_, later) in pairwise(service.seen)]
    assert gaps[0] >= 0.2
    assert gaps[1] >= 0.4
    assert sum(gaps[2:]) >= 0.15  # three more requests; each leg has its own limit


def test_a_key_is_required_and_never_shown(service, tmp_path, monkeypatch, caplog):
    monkeypatch.delenv("DEEPL_API_KEY", raising=False)
    with pytest.raises(AffrontError, match="DEEPL_API_KEY"):
        OnlineTranslator("en", "ru", LIMITS | {"service": "deepl", "url": service.url})
    monkeypatch.setenv("DEEPL_API_KEY", "very-secret")
    service.faults["hello"] = [403] * 3
    keyed = OnlineTranslator("en", "ru", LIMITS | {"service": "deepl", "url": service.url})
    with pytest.raises(AffrontError) as raised:
        round_trip(["hello"], [(keyed, tmp_path / "cache")], 0)
    assert len(service.seen) == 3
    assert "very-secret" not in str(raised.value) + caplog.text + (tmp_path / "cache").read_text()


def test_the_cache_survives_a_line_cut_short_or_damaged(tmp_path):
    cache = Cache(tmp_path / "cache")
    for text in ("one", "two", "three"):
        cache.add(text, text.upper())
    cache.path.write_bytes(cache.path.read_bytes().replace(b"TWO", b"TOO")[:-3])
    Cache(cache.path).add("four", "FOUR")
    assert Cache(cache.path).known == {"one": "ONE", "four": "FOUR"}


def test_published_round_trips_are_tidied(tmp_path):
    (tmp_path / "trips").write_text(
        'id\ttweet\tlabel\n1\tUSER @ USER it&#39;s "odd\tNOT\n2\tx\tOFF\n'
    )
    assert read_round_trips(tmp_path / "trips")["1"] == "@USER @USER it's \"odd"


@pytest.mark.slow
def test_a_local_model(tmp_path):
    from affront.corpora.download import fetch_model
    from affront.training.translation.local import LocalTranslator

    fetch_model("google-t5/t5-small", None, tmp_path / "t5")
    translator = LocalTranslator("en", "ru", tmp_path / "t5", "translate {source} to German: ")
    trips = round_trip(["The house is small.", "Thank you."], [(translator, tmp_path / "cache")], 0)
    assert "Haus" in trips["The house is small."]
    assert "dank" in trips["Thank you."].lower()
