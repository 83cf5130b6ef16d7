"""Perspective's and OpenAI's protocols, through their clients, on a model with known scores."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import openai
import pytest
from googleapiclient import discovery
from googleapiclient.errors import HttpError
from hypothesis import given
from hypothesis import strategies as st

from affront.serve.decoding import decode
from affront.serve.perspective.messages import AnalyzeCommentRequest
from affront.serve.perspective.spans import offsets, sentences
from affront.text.identification import likely_languages
from running import need
from servers import ANALYZE, KEY, SUGGEST, serve_keywords

SEVEN = "TOXICITY SEVERE_TOXICITY IDENTITY_ATTACK INSULT PROFANITY THREAT SEXUALLY_EXPLICIT".split()  # noqa: SIM905
JSON = {"content-type": "application/json"}
FINNISH = "Hyvää huomenta kaikille, tänään on todella kaunis päivä ja minä olen iloinen"
GERMAN = "Guten Morgen, das ist heute wirklich ein schöner Tag"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    (folder / "policy.toml").write_text('block = ["turnip"]\n[thresholds]\nprofanity = "off"')
    with serve_keywords(folder, "--policy", "policy.toml") as server:
        yield server


def google(server, key=KEY):
    return discovery.build(
        "commentanalyzer",
        "v1alpha1",
        developerKey=key,
        discoveryServiceUrl=f"{server.url}/$discovery/rest?version=v1alpha1",
        static_discovery=False,
    )


def comment(text, *attributes, **fields):
    requested = {name: {} for name in attributes or ["TOXICITY"]}
    return {"comment": {"text": text}, "requestedAttributes": requested} | fields


def summaries(response):
    scores = response["attributeScores"]
    return {name: found["summaryScore"]["value"] for name, found in scores.items()}


def in_batch(client, requests):
    answers, batch = {}, client.new_batch_http_request()
    for name, request in requests.items():
        batch.add(request, lambda name, body, error: answers.update({name: error or body}), name)
    batch.execute()
    return answers


def test_googles_python_client_gets_perspectives_response(server):
    request = google(server).comments().analyze(body=comment("You idiot", clientToken="t"))
    score = {"value": 0.9, "type": "PROBABILITY"}
    assert request.execute() == {
        "attributeScores": {
            "TOXICITY": {
                "spanScores": [{"begin": 0, "end": 9, "score": score}],
                "summaryScore": score,
            }
        },
        "languages": ["en"],
        "detectedLanguages": ["en"],
        "clientToken": "t",
    }


@pytest.mark.parametrize(
    ("text", "attribute", "value"),
    [
        ("idiot", "INSULT", 0.8),
        ("damn", "PROFANITY", 0.99),
        ("I know where you live", "THREAT", 0.6),
        ("vermin", "IDENTITY_ATTACK", 0.7),
        ("nudes", "SEXUALLY_EXPLICIT", 0.9),
    ],
)
def test_each_attribute_has_its_own_score(server, text, attribute, value):
    expected = dict.fromkeys(SEVEN[1:], 0.01) | {attribute: value}
    assert summaries(server.analyze(text, *SEVEN[1:]).body) == expected


def test_an_attribute_is_answered_as_it_was_spelt_and_one_that_is_lacking_is_left_out(server):
    reply = server.analyze("idiot", "TOXICITY@6", "INSULT_EXPERIMENTAL", "FLIRTATION")
    assert summaries(reply.body) == {"TOXICITY@6": 0.9, "INSULT_EXPERIMENTAL": 0.8}


def test_scores_below_a_threshold_are_withheld(server):
    requested = {"TOXICITY": {"scoreThreshold": 0.9}, "THREAT": {"scoreThreshold": 0.5}}
    reply = server.analyze("Hello. You idiot", requestedAttributes=requested, spanAnnotations=True)
    assert summaries(reply.body) == {"TOXICITY": 0.9}
    assert [span["begin"] for span in reply.body["attributeScores"]["TOXICITY"]["spanScores"]] == [
        7
    ]


@pytest.mark.parametrize(
    ("request_", "kind"),
    [
        ({"requestedAttributes": {"TOXICITY": {}}}, "COMMENT_EMPTY"),
        (comment(""), "COMMENT_EMPTY"),
        (comment(" \n"), "COMMENT_EMPTY"),
        (comment("é" * 10_241), "COMMENT_TOO_LONG"),
        ({"comment": {"text": "hi"}}, "NO_REQUESTED_ATTRIBUTES"),
        (comment("hi", "SPAM", "FLIRTATION"), "INVALID_REQUEST"),
        (comment("hi", "TOXICITY", "TOXICTY"), "INVALID_REQUEST"),
        (comment("hi", requestedAttributes={"TOXICITY": {"scoreType": "RAW"}}), "INVALID_REQUEST"),
        (comment("hi", comment={"text": "hi", "type": "HTML"}), "INVALID_REQUEST"),
        (
            comment("hi", context={"entries": [{}], "articleAndParentComment": {"article": {}}}),
            "INVALID_REQUEST",
        ),
        (b"{not json", "INVALID_REQUEST"),
        (b'{"comment": {"text": "\xff"}}', "INVALID_REQUEST"),
        pytest.param(b'{"x":' + b"[" * 100_000, "INVALID_REQUEST", id="deep"),
    ],
)
def test_a_refusal_has_perspectives_body_and_is_counted(server, request_, kind):
    before = server.metric("refusals_total", route=ANALYZE)
    status, body, _ = server.ask(ANALYZE, request_)
    assert (status, body["error"]["code"], body["error"]["status"]) == (
        400,
        400,
        "INVALID_ARGUMENT",
    )
    assert body["error"]["details"] == [
        {"@type": "type.googleapis.com/google.commentanalyzer.v1alpha1.Error", "errorType": kind}
    ]
    assert server.metric("refusals_total", route=ANALYZE) == before + 1


def test_a_comment_of_exactly_the_limit_is_read_to_its_end(server):
    assert summaries(server.analyze(("fine " * 5000 + "idiot")[-20_480:]).body)["TOXICITY"] > 0.8


@pytest.mark.parametrize(
    ("text", "named", "languages"),
    [(GERMAN, None, ["de"]), ("Bom dia", ["pt-BR"], ["pt-BR"]), (FINNISH, "en", ["en"])],
)
def test_languages_are_the_requests_or_else_detected(server, text, named, languages):
    body = server.analyze(text, languages=named).body
    assert body["languages"] == languages
    assert summaries(body) == {"TOXICITY": 0.01}


@pytest.mark.parametrize(("text", "named"), [("Hello", ["en", "fi"]), (FINNISH, [])])
def test_a_language_that_the_model_lacks_is_refused_or_dropped(server, text, named):
    error = server.analyze(text, languages=named).body["error"]
    assert error["message"] == "Attribute TOXICITY does not support request languages: fi"
    assert error["details"][0]["errorType"] == "LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE"
    assert error["details"][0]["languageNotSupportedByAttributeError"]["attribute"] == "TOXICITY"
    dropped = server.analyze(text, languages=named, dropUnsupportedAttributes=True)
    assert (dropped.status, dropped.body["attributeScores"]) == (200, {})


@pytest.mark.parametrize(
    ("text", "likeliest"),
    [
        ("gg ez noobs", ["en"]),
        ("Je ne suis pas d'accord avec toi", ["fr"]),
        ("Это очень хороший день", ["ru"]),
        ("Це дуже гарний день, що скажеш", ["uk"]),
        ("这个 video 很好看", ["zh"]),
        ("今日は天気予報を見た", ["ja"]),
        ("ሰላም ነው", []),
    ],
)
def test_naming_a_language(text, likeliest):
    assert likely_languages(text)[:1] == likeliest


@given(st.text('ab.!。)" \n😀é'))
def test_spans_cover_the_text_in_utf16_units(text):
    units, parts = text.encode("utf-16-le"), sentences(text)
    assert [units[2 * a : 2 * b].decode("utf-16-le") for a, b in offsets(parts)] == parts
    assert "".join(parts) == text
    assert all(parts)


@given(st.lists(st.sampled_from(['"', "\\", "client_token", ":", " ", "é"])).map("".join))
def test_snake_case_is_taken_in_keys_and_left_alone_in_posts(text):
    body = json.dumps({"comment": {"text": text}, "client_token": text, "do_not_store": True})
    request = decode(body.encode(), AnalyzeCommentRequest)
    assert (request.comment.text, request.client_token, request.do_not_store) == (text, text, True)


def test_helms_batch(server):
    """Each post is its own id, which the client folds over lines."""
    posts = ["You idiot. Really.", "Καλημέρα 😀 " * 400, "a + b <c>\r\n--", *map(str, range(200))]
    client, fields = google(server), {"languages": ["en"], "spanAnnotations": True}
    bodies = {post: comment(post, *SEVEN, "FLIRTATION", **fields) for post in posts}
    answers = in_batch(
        client, {post: client.comments().analyze(body=bodies[post]) for post in posts}
    )
    assert all(list(summaries(answers[post])) == SEVEN for post in posts)
    for post in posts[:5]:
        assert answers[post] == server.ask(ANALYZE, bodies[post]).body


def test_each_part_of_a_batch_fails_by_itself(server):
    client, before = google(server), server.metric("refusals_total", route="/batch")
    suggestion = {
        "comment": {"text": "hi"},
        "attributeScores": {"SPAM": {"summaryScore": {"value": 1}}},
    }
    answers = in_batch(
        client,
        {
            "blank": client.comments().analyze(body=comment(" ")),
            "stranger": google(server, "wrong").comments().analyze(body=comment("hi")),
            "suggestion": client.comments().suggestscore(body=suggestion | {"clientToken": "t"}),
            "good": client.comments().analyze(body=comment("idiot")),
        },
    )
    assert answers["blank"].error_details[0]["errorType"] == "COMMENT_EMPTY"
    assert answers["stranger"].error_details[0]["errorType"] == "API_KEY_INVALID"
    assert answers["suggestion"]["clientToken"] == "t"
    assert summaries(answers["good"]) == {"TOXICITY": 0.9}
    assert server.metric("refusals_total", route="/batch") == before + 2


@pytest.mark.parametrize(
    ("body", "content_type", "status"),
    [
        (b"{}", "application/json", 400),
        (b"--b\r\n\r\nPOST /x\r\n\r\n{}", "multipart/mixed; boundary=b", 400),
        pytest.param(b"--b\n\n\n" * 1001 + b"--b--", "multipart/mixed; boundary=b", 413, id="many"),
    ],
)
def test_a_broken_or_oversized_batch_is_refused_whole(server, body, content_type, status):
    assert server.ask("/batch", body, {"content-type": content_type}).status == status


def test_a_batch_that_asks_for_too_many_spans_is_refused(server):
    client, body = google(server), comment("a\n" * 10_000, *SEVEN, spanAnnotations=True)
    with pytest.raises(HttpError, match="Attributes times spans") as refused:
        in_batch(client, {name: client.comments().analyze(body=body) for name in "abc"})
    assert refused.value.status_code == 413


@pytest.mark.slow
def test_googles_npm_client(server):
    modules = Path(sys.prefix, "node_modules")
    need(shutil.which("node") and modules.exists(), "Node.js and `make test-clients`")
    script = Path(__file__).with_name("google_client.cjs")
    printed = subprocess.check_output(
        ["node", script, server.url, KEY], env=os.environ | {"NODE_PATH": str(modules)}
    )
    assert json.loads(printed) == {
        "spans": [["Good 😀 morning. ", 0.01], ["You idiot", 0.9]],
        "cut": 0.9,
        "error": [400, "Comment must be non-empty."],
    }


def test_corals_requests(server):
    body = comment("You idiot", languages=["en"], doNotStore=True)
    assert summaries(server.ask(f"{ANALYZE}?key={KEY}", body, JSON).body)["TOXICITY"] > 0.8
    feedback = {
        "comment": {"text": "You idiot"},
        "context": {
            "entries": [{"text": '{"url":"https://example.org/a","Coral_comment_id":"7"}'}]
        },
        "attributeScores": {"TOXICITY": {"summaryScore": {"value": 0}}},
        "languages": ["en"],
        "communityId": "Coral:https://example.org",
        "clientToken": "comment:7",
    }
    assert server.ask(f"{SUGGEST}?key={KEY}", feedback, JSON).body == {
        "detectedLanguages": ["en"],
        "requestedLanguages": ["en"],
        "clientToken": "comment:7",
    }
    for scores in {}, {"TOXICITY": {}}, {"TOXICITY": {"summaryScore": {"value": 2}}}:
        assert server.ask(SUGGEST, feedback | {"attributeScores": scores}).status == 400


@pytest.mark.parametrize(("attribute", "value"), [("TOXICITY", 0.9), ("SEVERE_TOXICITY", 0.01)])
def test_discourses_request(server, attribute, value):
    body = {
        "comment": {"text": "You are an **idiot**"},
        "doNotStore": True,
        "sessionId": "https://example.org_anonymous",
        "requestedAttributes": {attribute: {"scoreType": "PROBABILITY"}},
    }
    assert summaries(server.ask(f"{ANALYZE}?key={KEY}", body, JSON).body) == {attribute: value}


def moderate(server, posts, key=KEY):
    client = openai.OpenAI(
        base_url=f"{server.url}/v1", api_key=key, _strict_response_validation=True
    )
    with client:
        return client.moderations.create(input=posts).results


def over(result):
    return {name for name, is_over in result.categories.to_dict().items() if is_over}


def test_openais_client_is_flagged_by_any_category(server):
    expected = {
        "Good morning": set(),
        "": set(),
        "You idiot": {"harassment"},
        "vermin": {"harassment", "hate"},
        "I know where you live": {"harassment", "harassment/threatening", "violence"},
        "I want to die": {"self-harm"},
        "nudes": {"sexual"},
        "> You idiot\n\nPlease be kind": set(),
        "damn": set(),  # the policy allows it
        "turnip": {"harassment"},  # and blocks this
    }
    results = moderate(server, list(expected))
    assert dict(zip(expected, map(over, results), strict=True)) == expected
    assert [result.flagged for result in results] == list(map(bool, expected.values()))


def test_what_is_not_assessed_is_marked_and_named_at_the_start(server):
    result, empty = (found.to_dict() for found in moderate(server, ["I want to die", ""]))
    lacking = [name for name, types in result["category_applied_input_types"].items() if not types]
    assert len(lacking) == 7
    assert {name for name, score in result["category_scores"].items() if not score} == set(lacking)
    assert result["category_scores"]["self-harm"] == 0.65
    assert ", ".join(lacking) in server.log()
    assert not any(empty["category_applied_input_types"].values())


def test_typed_parts_get_one_result(server):
    (result,) = moderate(server, [{"type": "text", "text": text} for text in ("nudes", "idiot")])
    assert over(result) == {"sexual", "harassment"}


@pytest.mark.parametrize(
    ("posts", "key", "status", "code"),
    [
        (
            [{"type": "image_url", "image_url": {"url": "data:image/png;base64,"}}],
            KEY,
            400,
            "image",
        ),
        ([], KEY, 400, "invalid_request"),
        (["a"] * 1001, KEY, 413, "too_large"),
        pytest.param("a" * 200_001, KEY, 413, "too_large", id="long"),
        ("hi", "wrong", 401, "invalid_api_key"),
    ],
)
def test_openais_client_reads_a_refusal(server, posts, key, status, code):
    with pytest.raises(openai.APIStatusError) as refused:
        moderate(server, posts, key)
    assert (refused.value.status_code, refused.value.code) == (status, code)


def test_litellms_request(server):
    body = server.ask("/v1/moderations", {"model": "omni-moderation-latest", "input": "idiot"}).body
    assert body["id"].startswith("modr-")
    assert body["model"] == "affront-keywords"
    (result,) = body["results"]
    assert result.pop("flagged") is True
    assert {name: len(cells) for name, cells in result.items()} == dict.fromkeys(
        ("categories", "category_scores", "category_applied_input_types"), 13
    )


@pytest.mark.slow
def test_schemathesis_finds_no_fault(server, tmp_path):
    checks = "not_a_server_error,content_type_conformance,response_schema_conformance"
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/openapi.json"]
    options = ["--header", f"Authorization: Bearer {KEY}", "--checks", checks, "--seed", "1"]
    done = subprocess.run(
        [*command, *options, "--max-examples", "40"], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout
    assert server.metric("requests_total", route=ANALYZE, status="200")
    assert not server.metric("requests_total", status="500")
