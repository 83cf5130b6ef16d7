"""What a project learns, and that `affront score` and the queue both use it."""

import io
import json
import pickle
import shutil
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from affront import AffrontError, Scorer
from affront.models.feedback import LEARNED, MODEL, chances
from affront.review import queue
from affront.review.filters import Filter
from affront.review.learner import fit
from affront.review.project import Project
from reviewing import NAMES, WEEK, add, decide, decided, exported, make_project, shown
from running import affront
from tiny import ROOT

GOODS = ["sheds", "watches", "loans", "pills", "phones", "shoes", "holidays", "tickets"]
ADVERTS = [
    pitch.format(thing)
    for thing, pitch in product(
        GOODS, ["Buy cheap {} today, huge discount", "Best prices on {}, order now"]
    )
]
CHAT = [
    line.format(thing)
    for thing, line in product(
        ["beans", "roses", "leeks", "plums", "onions", "apples", "herbs", "tulips"],
        ["My {} are doing well this year", "When should I water the {}?", "Thanks for the {}"],
    )
]
INSULTS = ["You are a stupid idiot", "Shut up, you moron", "What a pathetic loser you are"]
NEW_ADVERT, NEW_CHAT = "Buy cheap laptops now, best discount", "My carrots are growing well"


def rows_of(texts):
    return [[str(at), "", "", text] for at, text in enumerate(texts, 1)]


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    """Its moderators remove adverts, which the bundled model takes to be harmless."""
    texts = ADVERTS + CHAT + INSULTS
    project = make_project(tmp_path_factory.mktemp("taught"), rows_of(texts), "compact")
    assert not set(shown(project)) & set(range(1, len(ADVERTS) + 1))
    for text in ADVERTS[:12] + CHAT[:15]:
        decide(project, "remove" if text in ADVERTS else "keep", post=texts.index(text) + 1)
    project.update()
    return project


def test_the_queue_brings_up_posts_like_those_that_were_removed(taught):
    adverts, insults = {13, 14, 15, 16}, {41, 42, 43}
    assert set(shown(taught, "undecided")[:7]) == adverts | insults
    assert insults < set(shown(taught)) <= adverts | insults
    assert queue.take(taught.store, "page", sorted(adverts), Filter())["likely"]


def test_the_score_command_uses_what_was_learned(taught):
    posts = "\n".join([NEW_CHAT, NEW_ADVERT, INSULTS[0]]).encode()
    options = "score", "--model", taught.folder, "--format", "lines"
    scored = pd.read_csv(io.StringIO(affront(*options, stdin=posts).stdout))
    chat, advert, insult = scored["pred_score"]
    assert min(advert, insult) > 0.4 > 0.2 > chat
    assert taught.model().predict(NEW_ADVERT)["score"][0] < 0.2
    worst = pd.read_csv(io.StringIO(affront(*options, "--top", 2, stdin=posts).stdout))
    assert set(worst["text"]) == {NEW_ADVERT, INSULTS[0]}


def test_a_post_gets_the_same_learned_score_alone_and_in_another_process(taught):
    scorer, posts = taught.scorer(), [NEW_ADVERT, "", NEW_CHAT, *INSULTS]
    together = scorer.predict(posts, explain=True)
    copy = pickle.loads(pickle.dumps(scorer))
    alone = pd.concat([copy.predict(post, explain=True) for post in posts], ignore_index=True)
    pd.testing.assert_frame_equal(together, alone)


def test_removing_what_a_search_found_does_not_flag_everything(tmp_path):
    project = make_project(tmp_path, rows_of(ADVERTS + CHAT + INSULTS), "compact")
    for post in range(1, 11):
        decide(project, "remove", post=post)
    project.update()
    assert project.scorer().feedback.decisions == 10
    assert project.scorer().predict(CHAT)["score"].median() < 0.25
    assert set(project.scorer().predict(INSULTS)["label"]) == {"OFF"}


def test_self_harm_stays_first_however_often_it_was_kept(tmp_path):
    texts = [f"{text} {n}" for text in ("I want to die", "idiot") for n in range(100, 130)]
    project = make_project(tmp_path, rows_of(texts))
    for post in range(2, 31):
        decide(project, "keep", post=post)
        decide(project, "remove", post=30 + post)
    project.update()
    assert shown(project) == [1, 31]


def test_only_a_random_sample_moves_the_threshold(tmp_path):
    labelled = [("meh", "remove")] * 15 + [("hello", "keep")] * 15
    rows = [[at, "", "", f"{text} {at}", label] for at, (text, label) in enumerate(labelled, 100)]
    unlabelled = [[at, "", "", f"hi {at}", ""] for at in range(1000, 1200)]
    for name, others in ("some", unlabelled), ("all", []):
        project = make_project(tmp_path / name, rows=[])
        add(project, rows + others, [*NAMES, "verdict"], label="verdict")
        project.update()
        assert (project.scorer().feedback.threshold is None) == bool(others)
    assert list(project.scorer().predict(["meh", "hello"])["label"]) == ["OFF", "NOT"]


def test_a_server_learns_from_suggestions_and_a_model_without_vectors_can_learn(tmp_path):
    project = make_project(tmp_path, model="linear")
    before = project.scorer().predict(INSULTS[0])["score"][0]
    for number in range(100, 115):
        project.suggest(f"{INSULTS[0]} {number}", remove=False)
    assert project.scorer().predict(INSULTS[0])["score"][0] < before


@settings(max_examples=15)
@given(st.integers(0, 2**32))
def test_ten_decisions_do_not_spoil_a_good_model(seed):
    rng = np.random.default_rng(seed)
    pool = np.column_stack([rng.normal(-2, 3, 2000), rng.normal(size=(2000, 32))])
    bad = rng.random(2000) < chances(pool[:, 0])
    worst = np.argsort(-pool[:, 0])[:10]
    found = fit(pool[worst], bad[worst], np.ones(10), pool, scores=1)
    learned = pool[:, 0] + pool @ found.weights
    assert roc_auc_score(bad, learned) > roc_auc_score(bad, pool[:, 0]) - 0.02


def test_learned_weights_and_stored_vectors_belong_to_one_model(taught, tmp_path):
    folder = shutil.copytree(taught.folder, tmp_path / "copy")
    shutil.rmtree(folder / MODEL)
    shutil.copytree(ROOT / "scripts/affront/bundled/linear", folder / MODEL)
    with pytest.raises(AffrontError, match="belongs to another model"):
        Scorer.load(folder)
    with pytest.raises(AffrontError, match="not the model that scored"):
        Project.open(folder)


def test_a_project_of_format_1_still_opens_and_goes_on(tmp_path):
    shutil.unpack_archive(ROOT / "tests/format1/project.tar.xz", tmp_path)
    expected = json.loads((tmp_path / "expected.json").read_text("utf-8"))
    project = Project.open(tmp_path / "forum")
    texts = [row["text"] for row in expected["export"]]
    scores = pytest.approx(expected["scores"], abs=0.01, nan_ok=True)
    assert list(Scorer.load(project.folder).predict(texts)["score"]) == scores
    (project.folder / LEARNED).unlink()
    project.update()
    assert exported(project) == expected["export"]
    assert "0 new" in add(project, WEEK)
    assert "0 new" in add(project, [row[1:] for row in WEEK], NAMES[1:])
    decide(project, "remove", post=1)
    assert decided(project)["1"] == "remove"
    assert project.scorer().feedback
