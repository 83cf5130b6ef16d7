"""Thresholds, the choice of a system, and what the report says of them."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score

from affront import Scorer, train
from affront.evaluation.metrics import wilson
from affront.heads import Head
from affront.models.folder import seal
from affront.models.manifest import Manifest, Recipe
from affront.report.training import TrainingReport
from affront.report.training_comparisons import Requests
from affront.training import thresholds
from affront.training.labelled_posts import Facts, LabelledPosts
from affront.training.options import Target
from affront.training.recommendation import Candidate, recommend
from labelled import posts

HEAD = Head("label", ("0", "1"), ("1",))


def sigmoid(values):
    return (1 / (1 + np.exp(-values))).round(6)


@pytest.fixture
def report(tmp_path):
    """The report on systems that gave these scores. Posts past the end of `gold` are unlabelled."""

    def make(gold, scores, target=None, requests=None):
        count = len(next(iter(scores.values())))
        rows = pd.DataFrame(
            {
                "id": pd.Series(range(count)).astype(str),
                "label_label": pd.Series(gold * 1).astype(str),
            }
        )
        is_labelled = rows.index < len(gold)
        rows = rows.assign(text="", file="", row=1, fold=1 * is_labelled)
        rows["split"] = np.where(is_labelled, "train", "unlabelled")
        data, candidates = LabelledPosts(rows, Facts((HEAD,), [])), []
        for system, found in scores.items():
            (folder := tmp_path / system).mkdir(exist_ok=True)
            facts = {"dataset": "", "seed": 1, "heads": (HEAD,), "languages": ()}
            seal(folder, Manifest(system=system, recipe=Recipe(system), **facts))
            table = rows[["id"]].assign(label="0", p_0=1 - found, p_1=found)
            candidates.append(Candidate(folder, {"label": table}, data, target))
        return TrainingReport(data, recommend(candidates, target), target, requests)

    return make


def test_the_system_is_chosen_by_the_users_target(report):
    rng = np.random.default_rng(0)
    gold = rng.random(3000) < 0.15
    # linear is sure of most positive posts and blind to the rest. head half sees them all.
    obvious = gold & (rng.random(3000) < 0.8)
    scores = {
        "linear": sigmoid(rng.normal(9 * obvious - 4)),
        "head": sigmoid(rng.normal(2.4 * gold - 2)),
    }
    assert report(gold, scores).chosen.system == "linear"
    assert report(gold, scores, Target("min_precision", 0.9)).chosen.system == "linear"
    by_recall = report(gold, scores, Target("min_recall", 0.9))
    queues = by_recall.tables["comparison"].set_index("system")["queue"]
    assert by_recall.chosen.system == "head"
    assert queues["head"] < 0.4 < 0.6 < queues["linear"]


def test_a_missed_precision_is_not_made_up_for_by_recall(report):
    places = np.arange(400)
    gold = places < 40
    scores = {"linear": np.where(places < 200, 0.9, 0.1), "head": np.where(places < 20, 0.9, 0.1)}
    assert report(gold, scores, Target("min_precision", 0.9)).chosen.system == "head"


def test_the_faster_of_two_equal_systems_is_taken(report):
    rng = np.random.default_rng(0)
    gold = rng.random(1000) < 0.3
    logits = rng.normal(2 * gold - 1)
    found = report(
        gold, {"head": sigmoid(logits + gold * (np.arange(1000) < 30)), "linear": sigmoid(logits)}
    )
    assert found.choice.verdicts == {"head": "best, but slower", "linear": "recommended"}


@pytest.mark.parametrize("target", [None, Target("min_recall", 0.9)])
def test_chance_is_never_recommended(report, target):
    rng = np.random.default_rng(0)
    gold = rng.random(600) < 0.4
    found = report(gold, {"linear": rng.random(600), "head": rng.random(600)}, target)
    assert set(found.tables["comparison"]["verdict"]) == {"no better than chance"}
    assert not re.search("(?i)recommended", " ".join(found.lines))


def test_shuffled_labels_give_no_recommendation(tmp_path, caplog):
    table = posts(200)
    table["verdict"] = table["verdict"].sample(frac=1, random_state=0).to_numpy()
    assert not train(table, "verdict", tmp_path / "model").recommended
    Scorer.load(tmp_path / "model")
    assert "no better than chance" in caplog.text


@pytest.mark.parametrize("target", [None, Target("min_recall", 0.9), Target("review_share", 0.05)])
def test_the_queues_size_and_the_confusion_matrix_agree(report, target):
    rng = np.random.default_rng(0)
    truth = rng.random(2000) < np.repeat([0.5, 0.1], 1000)  # the worst were labelled first
    found = report(truth[:1000], {"linear": sigmoid(rng.normal(3 * truth - 2))}, target)
    flagged = found.confusion(found.chosen.heads[0])["1"].sum()
    assert f"It flags {flagged:,} of 1,000 labelled posts" in found.lines[-1]
    assert found.tables["thresholds"].query("verdict != ''")["queue"].item() == flagged / 1000
    assert found.tables["comparison"]["queue"].item() == flagged / 1000
    if target and target.name == "review_share":
        assert re.search("it flags (48|49|50) of 1,000 unlabelled", found.lines[-1])


def test_a_target_that_cannot_be_shown_says_how_many_labels_it_would_take(report):
    gold = np.arange(100) < 20
    lines = report(gold, {"linear": 0.1 + 0.8 * gold}, Target("min_recall", 0.9)).lines
    (more,) = re.findall(
        r"20 positive posts are too few.* about (\d+) more labels", " ".join(lines)
    )
    positives = (100 + int(more)) / 5
    assert wilson(positives - 1, positives - 1)[0] < 0.9 <= wilson(positives, positives)[0]


def test_a_precision_beyond_the_model_is_called_so(report):
    gold = np.arange(400) < 100
    scores = {"linear": np.where(np.arange(400) < 200, 0.9, 0.1)}
    lines = report(gold, scores, Target("min_precision", 0.9)).lines
    assert "or more has a precision above 50.0%" in " ".join(lines)


@pytest.mark.parametrize("name", ["min_recall", "min_precision"])
def test_a_promised_minimum_holds_on_new_posts(name):
    rng, kept = np.random.default_rng(0), []
    for _ in range(40):
        positive = rng.random(21_000) < 0.3
        scores = sigmoid(rng.normal(3 * positive - 2))
        points = thresholds.operating_points(scores[:1000], positive[:1000])
        point, met = thresholds.choose(points, Target(name, 0.85), scores[:1000])
        flagged, truth = scores[1000:] >= point["threshold"], positive[1000:]
        kept.append(
            met and (flagged[truth] if name == "min_recall" else truth[flagged]).mean() >= 0.85
        )
    assert np.mean(kept) >= 0.9


def test_a_threshold_can_part_scores_that_are_all_tiny():
    positive = np.arange(500) < 100
    scores = np.where(positive, 0.0004, 0.0001)
    points = thresholds.operating_points(scores, positive)
    assert thresholds.choose(points, Target("min_recall", 0.9), scores)[0]["queue"] == 0.2


def test_the_report_has_a_baseline_and_the_paired_tests_that_were_asked_for(report, caplog):
    rng = np.random.default_rng(0)
    gold = rng.random(600) < 0.3
    skills = {"linear": 4, "head": 2, "mine": 1}
    scores = {name: sigmoid(rng.normal(skill * (gold - 0.5))) for name, skill in skills.items()}
    requests = Requests({"mine": "head", "head": "bert"}, [("head", "linear"), ("joint", "bert")])
    found = report(gold, scores, requests=requests)
    baseline = found.scores["comparison"].set_index("system")["macro_f1"]["majority"]
    assert baseline == pytest.approx(f1_score(gold, gold & False, average="macro"))
    assert found.scores["comparisons"].set_index("claim")["verdict"].to_dict() == {
        "mine beats head": "contradicted",
        "head beats linear": "contradicted",
        "linear beats mine": "supported",
        "linear beats majority": "supported",
    }
    for shown in (found.html, caplog.text):
        assert re.findall(r"(\w+) was not compared with (\w+)", shown) == [("head", "bert")]
