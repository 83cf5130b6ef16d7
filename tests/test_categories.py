"""Categories, reasons and the queue. The posts are model-written."""

import csv
import io

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from typer.testing import CliRunner

import keywords
from affront import Scorer, evaluate
from affront.cli import app
from affront.heads import Head
from affront.policy import Policy
from affront.tables.table import as_text
from keywords import CATEGORIES, CLASS, load, verdicts
from saving import as_csv, saved

WORST_FIRST = {
    "vermin": "OFF identity_attack",
    "I want to die": "NOT self_harm",
    "I know where you live": "OFF threat",
    "send nudes": "NOT sexual",
    "damn idiot": "OFF insult, profanity",
    "whatever": "OFF toxicity",
    "damn": "OFF profanity",
    "> idiot\nPlease stop.": "NOT quoted",
    "meh": "NOT",
    "hello": "NOT",
}
CALM = "We walked to the lighthouse and took the early ferry home. " * 12
POSTS = st.lists(
    st.lists(st.sampled_from([*WORST_FIRST, "noob", "zorblax", "\n"]), max_size=3).map(" ".join),
    max_size=6,
)
POLICIES = st.builds(
    Policy,
    block=st.sampled_from([(), ("zorblax",)]),
    thresholds=st.dictionaries(
        st.sampled_from(["toxicity", *CATEGORIES]), st.sampled_from(["off", 0.2, 0.75]), max_size=3
    ),
    queue=st.dictionaries(st.sampled_from(CATEGORIES), st.integers(1, 9), max_size=2),
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return keywords.save(tmp_path_factory.mktemp("keywords"))


def score(folder, *arguments):
    command = ["score", "--model", folder, "--trust", CLASS, *arguments]
    done = CliRunner().invoke(app, list(map(str, command)), catch_exceptions=False)
    return list(csv.DictReader(io.StringIO(done.stdout))), done.stderr


def test_columns_labels_and_reasons(folder):
    scorer = load(folder)
    assert scorer.columns() == [
        "label",
        "score",
        *CATEGORIES,
        "status",
        "type",
        "target",
        "reasons",
    ]
    assert scorer.thresholds == {"toxicity": 0.5} | dict.fromkeys(CATEGORIES, 0.4)
    assert verdicts(scorer, *WORST_FIRST) == list(WORST_FIRST.values())
    assert verdicts(scorer, "damn, I know where you live") == ["OFF threat, profanity"]


@given(posts=POSTS, threshold=st.sampled_from([None, 0.2, 0.65, 0.95]))
def test_a_post_is_off_just_when_its_score_reaches_the_threshold(folder, posts, threshold):
    scored = load(folder, threshold=threshold).predict(posts)
    off = list(scored["score"] >= (threshold or 0.5))
    assert list(scored["label"] == "OFF") == list(scored["type"].notna()) == off
    assert scored["reasons"][scored["label"] == "OFF"].notna().all()
    assert scored["score"].equals(load(folder).predict(posts)["score"])


def test_a_raised_threshold_flags_less_but_hides_no_threat_and_no_one_at_risk(folder):
    posts = "idiot", "I know where you live", "I want to die", "headshot"
    expected = ["NOT", "NOT threat", "NOT self_harm", "OFF threat"]
    assert verdicts(load(folder, threshold=0.92), *posts) == expected


def test_urging_self_harm_is_severe_and_a_cry_for_help_is_not(folder):
    found = verdicts(load(folder), "you should end it", "I may end it")
    assert found == ["OFF self_harm, severe", "NOT self_harm"]


def test_each_category_takes_its_own_worst_passage_less_the_discount(folder):
    post = f"You idiot. {CALM} I want to die. {CALM}"
    (scored,) = load(folder).predict(post, explain=True).itertuples()
    assert (scored.reasons, scored.passage) == ("self_harm, insult", "I want to die.")
    assert 0.5 < scored.self_harm < 0.65 and 0.7 < scored.insult < 0.8


def test_the_queue_and_the_summary(folder, tmp_path):
    posts = [*reversed(WORST_FIRST), "", "> idiot Please stop."]
    file = saved(tmp_path, as_csv([["text", "id"], *([post, 1] for post in posts)]))
    queue, summary = score(folder, file, "--top", 20)
    expected = list(WORST_FIRST)
    expected.insert(5, "> idiot Please stop.")  # all quote, and so no repeat of the reply
    assert [row["text"] for row in queue] == expected
    assert "Reasons, on 9 row(s): 2 " in summary and "1 self_harm" in summary


def test_a_language_that_the_model_does_not_read_is_marked_and_counted(tmp_path):
    folder = keywords.save(tmp_path, languages=("de", "en"))
    posts = "text\nDas ist wirklich eine gute Idee\nสวัสดีครับ ยินดีที่ได้รู้จัก\n"
    rows, summary = score(folder, saved(tmp_path, posts))
    assert [row["pred_status"] for row in rows] == ["ok", "unsupported_language"]
    assert "1 ok, 0 empty, 1 unsupported_language, 0 too_long" in summary


def test_a_scored_file_can_be_scored_again_by_any_model(folder, tmp_path):
    file, out = saved(tmp_path, "text,pred_mine\nidiot,1\n"), tmp_path / "scored.csv"
    score(folder, file, "-o", out, "--explain")
    assert score(folder, out, "--force")[0] == score(folder, file)[0]
    assert score("linear", out, "--force")[0] == score("linear", file)[0]


@given(posts=POSTS, before=POLICIES, after=POLICIES)
def test_deciding_again_gives_what_scoring_again_does(folder, posts, before, after):
    posts = as_text([post.replace(">", "") for post in posts])
    stored = load(folder, policy=replace(before, block=())).score(posts)
    scorer = load(folder, policy=after)
    scored = scorer.score(posts)
    assert scorer.decide(stored, posts) == {name: scored[name] for name in ("label", "reasons")}
    priorities, flagged = scorer.priorities(scored), scorer.flagged(scored)
    assert list(priorities > 1) == list(flagged)


def test_deciding_again_keeps_a_quote_in_the_queue(folder):
    scorer, posts = load(folder), as_text(["> idiot\nPlease stop.", None])
    assert scorer.decide(scorer.score(posts), posts)["reasons"].to_pylist() == ["quoted", None]


def test_a_model_of_several_columns_takes_a_policy_by_their_names(tmp_path):
    heads = [
        Head(name, ("no", "yes"), ("yes",), 0.4, column=column, pooling="max")
        for name, column in [("insult", "Rude"), ("profanity", "toxicity"), ("sexual", "lewd")]
    ]
    folder = keywords.save(tmp_path, heads=tuple(heads), quotes="own_words")
    policy = Policy(thresholds={"rude": 0.2, "toxicity": "off"}, queue={"rude": 1}, block=["zorb"])
    scorer, posts = load(folder, policy=policy), ["meh", "damn", "idiot nudes", "zorb"]
    assert verdicts(scorer, *posts) == ["yes Rude", "no", "yes Rude, lewd", "yes blocked_word"]
    decided = scorer.decide(load(folder).score(as_text(posts)), as_text(posts))
    assert decided.items() <= scorer.score(as_text(posts)).items()


def test_evaluate_measures_the_label_under_a_policy_and_a_category_by_its_name(folder, tmp_path):
    rows = [["I know where you live", 1, 1], ["damn", 0, 0], ["hello", 0, 0], ["idiot", 1, 0]]
    file = saved(tmp_path, as_csv([["text", "bad", "threat"], *rows]))
    options = {"label": ["bad", "threat"], "model": folder, "trust": CLASS}
    assert len(evaluate(file, **options).mistakes) == 1
    assert evaluate(file, **options, policy=Policy(thresholds={"profanity": "off"})).mistakes.empty


def test_vectors_come_with_the_same_scores(compact):
    posts = as_text(["hello", None, f"{CALM} You idiot."])
    columns = compact.score(posts, vectors=True)
    vectors = columns.pop("vector")
    assert columns == compact.score(posts)
    assert vectors.type == pa.list_(pa.float32(), 384)
    assert vectors.is_valid().to_pylist() == [True, False, True]
    assert not np.allclose(vectors[0].as_py(), vectors[2].as_py())
    assert len(compact.score(posts[1:2], vectors=True)["vector"]) == 1
    assert "vector" not in Scorer.load("linear").score(posts, vectors=True)
