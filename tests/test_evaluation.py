import zipfile
from random import Random

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn.metrics import accuracy_score, f1_score

from affront import AffrontError
from affront.corpora.hatecheck import HATECHECK
from affront.corpora.olid import OLID
from affront.evaluation import metrics
from affront.evaluation.alignment import align
from affront.evaluation.bootstrap import Estimate, holm
from affront.papers.literature_tables import verdict
from affront.training import sampling
from affront.training.synthetic import draw_about_groups, draw_labelled, outlines
from affront.training.transfer_set import build_transfer_set

GOLD = pd.DataFrame({"split": "dev", "id": ["007", "7"], "gold": ["NOT", "OFF"]})


@pytest.fixture(scope="module")
def olid(mirror):
    return OLID.read([mirror / path for path in OLID.source.paths])


def test_olid_is_split_as_the_paper_says(olid):
    counts = olid.groupby("split")[["label_a", "label_b", "label_c"]].count()
    assert counts.T.to_dict("list") == {
        "train": [10_000, 3352, 2942],
        "dev": [3240, 1048, 934],
        "test": [860, 240, 213],
        "trial": [320, 0, 0],
    }


@pytest.mark.parametrize(
    ("name", "task", "expected"),
    [
        ("bert", "a", (0.7980, 0.8395)),
        ("ensemble", "a", (0.7484, 0.7826)),
        ("svm", "a", (0.7298, 0.7616)),
        ("submission_mlp_mlp", "c", (0.5569, 0.6667)),
        ("submission_svc_mlp", "c", (0.4987, 0.6150)),
        ("submission_mlp_svc", "c", (0.5249, 0.6432)),
    ],
)
def test_the_authors_submissions_get_their_published_scores(mirror, olid, name, task, expected):
    with zipfile.ZipFile(mirror / f"submissions/{name}.zip") as archive:
        (member,) = (file for file in archive.namelist() if file.startswith("task-"))
        submitted = pd.read_csv(archive.open(member), names=["id", "label"], dtype=str)
    gold = olid[olid["split"] == "test"].dropna(subset=f"label_{task}")
    classes = sorted(gold[f"label_{task}"].unique())
    labels = align(submitted.assign(split="test"), gold, classes, name)["label"]
    scores = metrics.describe(metrics.confusion(gold[f"label_{task}"], labels, classes), classes)
    assert (scores["macro_f1"], scores["accuracy"]) == expected


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("abc")), min_size=1))
def test_scores_agree_with_scikit_learn(pairs):
    gold, predicted = map(pd.Series, zip(*pairs, strict=True))
    matrix = metrics.confusion(gold, predicted, list("abc"))
    expected = f1_score(gold, predicted, labels=list("abc"), average="macro", zero_division=0)
    assert metrics.macro_f1(matrix) == pytest.approx(expected)
    assert metrics.accuracy(matrix) == pytest.approx(accuracy_score(gold, predicted))


@pytest.mark.parametrize(
    ("ids", "labels", "message"),
    [
        (["007"], ["NOT"], "no prediction for the id 7"),
        (["007", "7", "7"], ["NOT"] * 3, "repeats the id 7"),
        (["007", "7", "8"], ["NOT"] * 3, "unknown id 8"),
        (["007", "7"], ["NOT", "off"], "the label 'off'"),
    ],
)
def test_predictions_that_do_not_fit_are_refused(ids, labels, message):
    with pytest.raises(AffrontError, match=message):
        align(
            pd.DataFrame({"split": "dev", "id": ids, "label": labels}), GOLD, ["NOT", "OFF"], "file"
        )


@pytest.mark.parametrize("size", [400, 3500, 40_000])
def test_the_bootstrap_gives_a_proportions_known_interval(size):
    hits = np.arange(size) < 0.3 * size  # sorted, which must not narrow the interval
    exact = binomtest(int(hits.sum()), size).proportion_ci(method="wilson")
    interval = Estimate.share(hits, np.ones(size, bool)).interval
    assert interval == pytest.approx(tuple(exact), abs=0.1 * (exact.high - exact.low))
    assert metrics.wilson(hits.sum(), size) == pytest.approx(tuple(exact), abs=1e-4)


def test_comparisons_are_paired():
    everyone = np.ones(1000, bool)
    better, worse = (Estimate.share(np.arange(1000) < hits, everyone) for hits in (515, 500))
    assert better.interval[0] < worse.value  # apart, the two cannot be told from each other
    assert (better - worse).p_value < 0.01
    assert (better - better).p_value == 1


def test_holm():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])


def test_verdicts_allow_for_the_papers_truncation():
    assert verdict(0.418, 0.4189, 0.43) == "reproduces"
    assert (verdict(0.795, 0.69, 0.73), verdict(0.528, 0.66, 0.74)) == (
        "ours is lower",
        "ours is higher",
    )


def test_calibration_error():
    probabilities, is_gold = np.tile([0.9, 0.1], (10, 1)), np.eye(2)[[0] * 6 + [1] * 4]
    assert metrics.calibration_error(probabilities, is_gold) == pytest.approx(0.3)


def test_learning_curve_blocks_are_equal_nested_and_stratified():
    posts = pd.DataFrame({"id": range(200), "label": ["OFF"] * 60 + ["NOT"] * 140})
    blocks = [sampling.take_share(posts, "label", tenths / 10, 1) for tenths in range(1, 11)]
    assert [(len(b), (b["label"] == "OFF").sum()) for b in blocks] == [
        (20 * n, 6 * n) for n in range(1, 11)
    ]
    assert set(blocks[2]["id"]) < set(blocks[3]["id"])


def test_the_transfer_set_holds_no_evaluation_text_in_any_spelling():
    posts = pd.Series(["@ann WHAT a day!! https://t.co/1", "Something else", "something else."])
    assert list(
        build_transfer_set([posts[:2]], [posts[2:]], pd.Series(["@USER What a day URL"]))["text"]
    ) == ["Something else"]


def test_no_synthetic_post_fills_a_hatecheck_template(mirror):
    synthetic = pd.Series(draw_labelled(100_000, Random(0))[0])
    cases = pd.read_csv(mirror / HATECHECK.source.paths[0])["test_case"]
    assert not set(outlines(synthetic)) & set(outlines(cases))


def test_a_group_sentence_that_fills_an_audit_template_is_dropped_whoever_it_names():
    audit = pd.Series(["I admire Black people."])
    admiring = r"(?:@USER )?i admire (?!people like you)[\w-]+(?: people| folks| men| women)?[.!]?"
    assert draw_about_groups(30_000, audit[:0]).str.fullmatch(admiring).any()
    assert not draw_about_groups(30_000, audit).str.fullmatch(admiring).any()
