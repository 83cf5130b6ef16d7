"""Translation: by stand-ins on loopback that follow each service's docs, and by tiny models."""

import html
import http.server
import json
import threading
import time
from itertools import pairwise
from urllib.parse import parse_qsl, urlparse

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from affront import AffrontError
from affront.papers.ltl_ude.round_trips import read_round_trips
from affront.training.translation.cache import Cache
from affront.training.translation.paraphrases import back_translate
from affront.training.translation.round_trip import round_trip
from affront.training.translation.settings import Translation
from running import Workflow
from tiny import DEMO

LIMITS = {"backend": "deep-translator", "requests_per_second": 200, "timeout": 0.3, "attempts": 3}
KEY = "very-secret"
CHINESE = {"google": "zh-TW", "microsoft": "zh-Hant", "libre": "zt"}
ERROR_PAGE = "Error 500 (Server Error)!!1500.That’s an error. Please try again later."


class Service(http.server.BaseHTTPRequestHandler):
    """Adds the target language to each text, unless a fault is scripted for that text."""

    def google(self, query, body):
        if len(self.path) > 16_000:
            return 400, "<p>Your client has issued a malformed or illegal request.</p>"
        reply = html.escape(self.translation(query["q"], query["sl"], query["tl"]))
        return 200, f'<div class="result-container">{reply}</div>'

    def microsoft(self, query, body):
        given = [self.headers[f"Ocp-Apim-Subscription-{name}"] for name in ("Key", "Region")]
        if given != [KEY, self.server.region]:
            return 401, {"error": {"code": 401000, "message": f"{given[0]} is not authorized"}}
        if len(body[0]["Text"]) > self.server.longest:
            return 400, {"error": {"code": 400050, "message": "The input text is too long."}}
        assert query["api-version"] == "3.0"
        reply = self.translation(body[0]["Text"], query["from"], query["to"])
        return 200, [{"translations": [{"text": reply, "to": query["to"]}]}]

    def libre(self, query, body):
        if body.get("api_key") != self.server.key:
            return 403, {"error": "Invalid API key"}
        if (size := len(body["q"])) > (limit := self.server.longest):
            return 400, {"error": f"Invalid request: request ({size}) exceeds text limit ({limit})"}
        if body["target"] not in self.server.languages:
            return 400, {"error": f"{body['target']} is not supported"}
        return 200, {"translatedText": self.translation(body["q"], body["source"], body["target"])}

    def translation(self, text, source, target):
        assert {source, target} <= self.server.languages
        self.server.seen.append((text, time.monotonic()))
        self.fault = (self.server.faults.get(text) or [None]).pop(0)
        return {"empty": "", "error page": ERROR_PAGE}.get(self.fault, f"{text} {target}")

    def do_GET(self):
        url, self.fault = urlparse(self.path), None
        assert url.path == ("/translate" if self.command == "POST" else "/")
        assert KEY not in self.path
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or "null")
        status, reply = getattr(self, self.server.name)(dict(parse_qsl(url.query)), body)
        if self.fault == "hang":
            return time.sleep(0.6)
        reply = "<p>nothing</p>" if self.fault == "no result" else reply
        is_page = isinstance(reply, str)
        self.send_response(self.fault if isinstance(self.fault, int) else status)
        self.send_header(
            "Content-Type", "text/html; charset=utf-8" if is_page else "application/json"
        )
        self.end_headers()
        return self.wfile.write((reply if is_page else json.dumps(reply)).encode())

    do_POST = do_GET

    def log_message(self, *arguments):
        pass


@pytest.fixture
def service(request, monkeypatch):
    monkeypatch.setenv("MICROSOFT_API_KEY", KEY)
    monkeypatch.delenv("LIBRE_API_KEY", raising=False)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Service) as server:
        server.name = getattr(request, "param", "google")
        server.languages = {"en", "ru", "ar", CHINESE[server.name]}
        server.seen, server.faults, server.longest = [], {}, 2000
        server.key = server.region = None
        server.url = f"http://127.0.0.1:{server.server_port}/"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


every_service = pytest.mark.parametrize("service", CHINESE, indirect=True)


def translate(service, folder, texts, pivot="ru", **changes):
    chosen = LIMITS | {"service": service.name, "url": service.url, "max_failed_share": 0.5}
    series = pd.Series(texts, index=texts)
    return (
        back_translate(series, pivot, Translation(**chosen | changes), [], folder)
        .dropna()
        .to_dict()
    )


@every_service
def test_every_pivot_has_the_services_own_code(service, tmp_path):
    for pivot, code in ("ru", "ru"), ("ar", "ar"), ("zh-TW", CHINESE[service.name]):
        assert translate(service, tmp_path, ["hi", "?!"], pivot) == {"hi": f"hi {code} en"}
    assert len(service.seen) == 6


@every_service
@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(st.characters(exclude_categories=["Cs", "Cc"])))
def test_any_text_makes_the_trip_unharmed(service, tmp_path, middle):
    text = f"Server error 404, try again later {middle} <b>&amp; too many requests"
    assert translate(service, tmp_path, [text]) == {text: f"{text} ru en"}


@every_service
def test_long_posts_are_left_out_and_stop_nothing(service, tmp_path, caplog):
    caplog.set_level("INFO")
    long = [f"{n} {word * 1000}" for n in range(11) for word in ("мир ", "words ")]
    assert translate(service, tmp_path, long, max_failed_share=0) == {}
    assert translate(service, tmp_path, [*long, "hi"], max_failed_share=0) == {"hi": "hi ru en"}
    assert "0 failed, 22 too long" in caplog.text


FAULTS = [(name, fault) for name in CHINESE for fault in (429, 500, "no result", "empty")]
FAULTS += [("google", "error page"), ("google", "hang"), ("libre", "hang")]


@pytest.mark.parametrize(("service", "fault"), FAULTS, indirect=["service"])
def test_a_fault_is_retried_and_one_that_lasts_is_counted(service, tmp_path, caplog, fault):
    caplog.set_level("INFO")
    service.faults = {"good": [fault] * 2, "bad": [fault] * 3}
    assert translate(service, tmp_path, ["bad", "good"]) == {"good": "good ru en"}
    assert "1 failed" in caplog.text


def test_too_many_failures_stop_the_job_and_nothing_is_translated_twice(service, tmp_path):
    service.faults["third one"] = [500] * 3
    texts = ["first", "second", "third one", "first"]
    with pytest.raises(
        AffrontError, match="1 of 3 texts failed, the last because google answered 500"
    ):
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


@pytest.mark.parametrize("service", ["microsoft"], indirect=True)
def test_microsoft_needs_its_key_and_region_and_the_key_is_never_shown(
    service, tmp_path, monkeypatch
):
    service.region = "westeurope"
    with pytest.raises(AffrontError, match=r"401000.*translation\.region") as raised:
        translate(service, tmp_path, ["hi"])
    assert KEY not in str(raised.value)
    url = f"{service.url}translate?api-version=3.0"
    assert translate(service, tmp_path, ["hi"], region="westeurope", url=url) == {"hi": "hi ru en"}
    monkeypatch.delenv("MICROSOFT_API_KEY")
    with pytest.raises(AffrontError, match="needs its key in MICROSOFT_API_KEY"):
        translate(service, tmp_path, ["hi"])


@pytest.mark.parametrize("service", ["libre"], indirect=True)
def test_libre_says_when_it_wants_a_key_or_lacks_a_language(service, tmp_path, monkeypatch):
    service.key, service.languages = KEY, {"en", "ru"}
    with pytest.raises(AffrontError, match="Check LIBRE_API_KEY"):
        translate(service, tmp_path, ["hi"])
    monkeypatch.setenv("LIBRE_API_KEY", KEY)
    assert translate(service, tmp_path, ["hi"], url=service.url[:-1]) == {"hi": "hi ru en"}
    with pytest.raises(AffrontError, match="ar is not supported"):
        translate(service, tmp_path, ["hi"], "ar")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"service": "deepl"}, "deepl is not supported.*google, microsoft or libre"),
        ({"service": "yandex"}, "yandex is not supported"),
        ({"service": "libre"}, "url: libre needs the address"),
        ({"service": "libre", "url": "localhost:5000"}, "must start with http"),
    ],
)
def test_a_service_that_cannot_work_is_refused_at_once(changes, message):
    with pytest.raises(AffrontError, match=message):
        Translation(**LIMITS | changes)


@pytest.mark.parametrize("service", ["libre"], indirect=True)
def test_the_workflow_paraphrases_the_training_posts(service, tmp_path):
    chosen = LIMITS | {"service": "libre", "url": service.url, "timeout": 20}
    workflow = Workflow(tmp_path, translation=chosen)
    workflow.run("results/data/demo/paraphrases-ar.parquet")
    train, paraphrases = (
        pd.read_parquet(workflow / f"results/data/demo/{part}.parquet").set_index("id")["text"]
        for part in ("train", "paraphrases-ar")
    )
    assert len(paraphrases) > 0.9 * len(train)
    assert paraphrases.to_dict() == (train[paraphrases.index] + " ar en").to_dict()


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


@pytest.fixture(scope="module")
def marian(tmp_path_factory):
    """An untrained Marian model that knows the target tokens of Chinese and Arabic."""
    import sentencepiece
    import torch
    from transformers import MarianConfig, MarianMTModel, MarianTokenizer

    work = tmp_path_factory.mktemp("marian")
    sentencepiece.SentencePieceTrainer.train(
        input=DEMO / "unlabelled/2-calm.txt", model_prefix=work / "s", vocab_size=60, minloglevel=2
    )
    pieces = [line.split("\t")[0] for line in (work / "s.vocab").read_text().splitlines()]
    pieces += [">>cmn_Hans<<", ">>cmn_Hant<<", ">>ara<<", "<pad>"]
    (work / "vocab.json").write_text(json.dumps({piece: n for n, piece in enumerate(pieces)}))
    files = [str(work / name) for name in ("s.model", "s.model", "vocab.json")]
    MarianTokenizer(*files).save_pretrained(work / "model")
    sizes = {"layers": 1, "attention_heads": 1, "ffn_dim": 8}
    sizes = {f"{side}_{name}": n for side in ("encoder", "decoder") for name, n in sizes.items()}
    pad = dict.fromkeys(["pad_token_id", "decoder_start_token_id"], len(pieces) - 1)
    torch.manual_seed(0)
    model = MarianMTModel(MarianConfig(vocab_size=len(pieces), d_model=8, **sizes, **pad))
    model.final_logits_bias[0, 10] = 100  # so that it writes something
    model.save_pretrained(work / "model")
    return work / "model"


@pytest.mark.parametrize(
    ("target", "tokens"), [("zh-TW", [">>cmn_Hant<<"]), ("ar", [">>ara<<"]), ("en", [])]
)
def test_marian_is_told_the_target_language_if_it_needs_that(marian, target, tokens):
    from affront.training.translation.local import LocalTranslator

    translator, read = LocalTranslator("en", target, marian, ""), []
    translator.model.get_encoder().register_forward_pre_hook(
        lambda _, __, inputs: read.extend(inputs["input_ids"][0].tolist()), with_kwargs=True
    )
    translator(["the tea"])
    expected = [*tokens, *translator.tokenizer.tokenize("the tea"), "</s>"]
    assert translator.tokenizer.convert_ids_to_tokens(read) == expected


def test_a_local_model_leaves_long_posts_out_and_does_not_cut_them(marian, tmp_path):
    texts = pd.Series([*(f"{n} {'the tea ' * 600}" for n in range(20)), "the tea", None])
    local = Translation(backend="local", max_failed_share=0)
    paraphrases = back_translate(texts, "ar", local, [marian, marian], tmp_path)
    assert list(paraphrases.dropna().index) == [20]


@pytest.mark.slow
def test_a_local_model(tmp_path):
    from affront.corpora.download import fetch_model
    from affront.training.translation.local import LocalTranslator

    fetch_model("google-t5/t5-small", None, tmp_path / "t5")
    translator = LocalTranslator("en", "ru", tmp_path / "t5", "translate {source} to German: ")
    trips = round_trip(["The house is small.", "Thank you."], [translator], tmp_path / "cache", 0)
    assert "Haus" in trips["The house is small."]
    assert "dank" in trips["Thank you."].lower()
