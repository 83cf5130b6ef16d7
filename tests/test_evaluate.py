"""`affront evaluate` and `affront.evaluate`."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from affront import AffrontError, evaluate, train
from affront.evaluation.measures import auc
from labelled import posts
from running import affront

TABLE = posts(200, noise=0.3)


def assert_agrees_with_scikit_learn(row, gold, flagged, scores):
    assert row[["precision", "recall", "macro_f1", "auc"]].tolist() == pytest.approx(
        [
            metrics.precision_score(gold, flagged),
            metrics.recall_score(gold, flagged),
            metrics.f1_score(gold, flagged, average="macro"),
            metrics.roc_auc_score(gold, scores),
        ],
        abs=1e-6,
    )
    for name in ("precision", "recall", "macro_f1", "auc"):
        assert row[f"{name}_low"] <= row[name] <= row[f"{name}_high"]


def test_the_command_measures_models_by_group_and_lists_their_mistakes(tmp_path, compact):
    table = TABLE.assign(week=TABLE.index % 3 * 5)
    table.loc[2, "comment"] = "=1+1, thanks for sharing"
    table.to_csv(tmp_path / "in.csv", index=False)
    arguments = ["evaluate", "in.csv", "--label=abuse", "--model=compact", "--model=linear"]
    done = affront(*arguments, "--by=week", "-o", "out", cwd=tmp_path)
    assert "200 posts" in done.stdout

    scored, gold = compact.predict(table["comment"]), table["abuse"] == 1
    flagged = scored["label"] == "OFF"
    summary, by = (
        pd.read_csv(tmp_path / f"out/{name}.tsv", sep="\t") for name in ("summary", "by")
    )
    assert_agrees_with_scikit_learn(summary.iloc[0], gold, flagged, scored["score"])
    assert list(by["group"]) == [0, 0, 5, 5, 10, 10]
    week = table["week"] == 10
    assert_agrees_with_scikit_learn(by.iloc[4], gold[week], flagged[week], scored["score"][week])
    mistakes = pd.read_csv(tmp_path / "out/mistakes.csv").query("system == 'compact'")
    assert sorted(mistakes["row"]) == list(table.index[gold != flagged] + 1)
    assert "'=1+1, thanks for sharing" in set(mistakes["post"])
    assert "--force" in affront(*arguments, "-o", "out", cwd=tmp_path, ok=False).stderr


def test_other_peoples_scores_and_labels_need_no_posts_and_are_tested_in_pairs():
    rng = np.random.default_rng(0)
    gold = rng.random(800) < 0.3
    scores = 1 / (1 + np.exp(-rng.normal(3 * gold - 1.5)))
    table = pd.DataFrame({"gold": gold, "scores": scores, "same": scores >= 0.5})
    table["theirs"] = np.where(gold ^ (rng.random(800) < 0.3), "OFF", "NOT")
    result = evaluate(table, "gold", predictions=["scores", "same", "theirs"])
    assert_agrees_with_scikit_learn(result.scores.iloc[0], gold, scores >= 0.5, scores)
    theirs = table["theirs"] == "OFF"
    assert_agrees_with_scikit_learn(result.scores.iloc[2], gold, theirs, theirs)
    verdicts = result.comparisons.set_index(["claim", "measured"])["verdict"]
    assert verdicts["scores beats theirs", "macro-F1"] == "supported"
    assert verdicts["scores beats same", "macro-F1"] == "undecided"
    strict = evaluate(table, "gold", predictions="scores", threshold=0.9).scores
    assert strict["recall"].item() == pytest.approx((scores[gold] >= 0.9).mean())


def test_a_row_that_one_system_lacks_is_left_out_for_all():
    table = TABLE.assign(theirs=TABLE["abuse"].astype(object).where(TABLE.index > 9))
    table.loc[0, "theirs"] = "NA"
    table.loc[[20, 21], "comment"], table.loc[30, "verdict"] = " ", None
    result = evaluate(table, "verdict", model="linear", predictions="theirs")
    assert list(result.scores["posts"]) == [187, 187]
    assert "Left out 12 more" in result.remarks[-1]


def test_a_models_own_classes_are_measured_one_by_one(tmp_path):
    trained = train(posts(seed=1), "kind", tmp_path / "model", systems="linear")
    scored = trained.scorer().predict(TABLE["comment"])
    row = evaluate(TABLE.assign(kind=TABLE["kind"].str.upper()), "kind", model=trained).scores.iloc[
        0
    ]
    assert row["macro_f1"] == pytest.approx(
        metrics.f1_score(TABLE["kind"], scored["label"], average="macro")
    )
    probabilities = scored[["abuse", "ok", "spam"]]
    assert row["auc"] == pytest.approx(
        metrics.roc_auc_score(TABLE["kind"], probabilities, multi_class="ovr"), abs=1e-4
    )
    row = evaluate(TABLE, "kind", positive="spam", model=trained).scores.iloc[0]
    assert_agrees_with_scikit_learn(row, TABLE["spam"], scored["label"] == "spam", scored["spam"])


def test_each_label_column_meets_its_own_head(tmp_path):
    trained = train(posts(seed=1), ["abuse", "spam"], tmp_path / "model", systems="linear")
    scored = trained.scorer().predict(TABLE["comment"])
    rows = evaluate(TABLE, ["spam", "verdict"], model=trained).scores.set_index("column")
    is_spam = scored["reasons"].str.contains("spam")
    assert_agrees_with_scikit_learn(rows.loc["spam"], TABLE["spam"], is_spam, scored["spam"])
    gold = TABLE["verdict"] == "remove"
    assert_agrees_with_scikit_learn(
        rows.loc["verdict"], gold, scored["label"] == "1", scored["score"]
    )


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (TABLE.replace({"ok": "Acceptable", "remove": "Not acceptable"}), {}, "--positive"),
        (TABLE.assign(verdict="Not acceptable"), {}, "--positive"),
        (TABLE, {"positive": "delete"}, "none of the labels"),
        (TABLE.assign(x=[0.5] * 199 + ["high"]), {"predictions": "x"}, "scores, and 'high'"),
        (TABLE, {"predictions": "week"}, "give --threshold"),
        (TABLE.assign(x=list("xy") * 100), {"predictions": "x"}, "which label of 'x'"),
        (posts(600).assign(week=range(600)), {"by": "week"}, "the limit is 500"),
        (TABLE.assign(verdict=None), {}, "no post has a label"),
    ],
)
def test_what_cannot_be_measured_is_refused(table, options, message):
    with pytest.raises(AffrontError, match=message):
        evaluate(table, "verdict", model="linear", **options)


def test_a_models_0_and_1_are_not_taken_for_the_gold_columns(tmp_path):
    trained = train(posts(seed=1), "abuse", tmp_path / "model", systems="linear")
    expected = evaluate(TABLE, "abuse", model=trained).scores
    codings = {
        0: 1 - TABLE["abuse"],
        (0, 1): TABLE["abuse"]
        .map({0: 2, 1: 0})
        .mask((TABLE["abuse"] == 1) & (TABLE.index > 99), 1),
        "not flagged": TABLE["abuse"].map({0: "flagged", 1: "not flagged"}),
    }
    for positive, gold in codings.items():
        table = TABLE.assign(gold=gold, perfect=TABLE["abuse"] * 0.8 + 0.1)
        found = evaluate(
            table, "gold", positive=positive, model=trained, predictions="perfect"
        ).scores
        pd.testing.assert_frame_equal(found[:1], expected)
        assert found["auc"][1] == found["macro_f1"][1] == 1


def test_arguments_may_be_as_pandas_has_them(compact):
    table = TABLE.assign(theirs=TABLE["abuse"].map({0: "clean", 1: "toxic"}), never=0)
    table = table[["comment", "abuse", "never", "theirs"]].astype(object).set_axis(range(4), axis=1)
    table.loc[0, 0] = "cut in the middle of an emoji \ud83d"
    options = {"text": 0, "model": compact, "predictions": 3, "threshold": 1.0}
    scores = evaluate(table, table.columns[1:3], positive={1, "toxic"}, **options).scores
    assert list(scores["positive"]) == [50, 50, 0, 0]
    assert list(scores["queue"]) == [0, 0.25, 0, 0.25]


def test_a_few_posts_show_nothing_and_many_groups_can_show_much():
    few = pd.DataFrame({"gold": [1, 0, 1, 0], "right": [1, 0, 1, 0], "wrong": [0.4, 0.6, 0.3, 0.7]})
    assert evaluate(few, "gold", predictions=["right", "wrong"]).comparisons["p"].min() >= 0.125
    rng = np.random.default_rng(0)
    many = pd.DataFrame({"gold": rng.integers(2, size=6000), "wrong": rng.random(6000)})
    many = many.assign(right=many["gold"], week=many.index % 60)
    tests = evaluate(many, "gold", predictions=["right", "wrong"], by="week").comparisons_by
    assert list(tests["verdict"]) == ["supported"] * 120


def test_force_replaces_neither_the_input_nor_a_users_files(tmp_path):
    evaluate(TABLE, "verdict", model="linear", out=tmp_path / "out")
    evaluate(TABLE, "verdict", model="linear", out=tmp_path / "out", force=True)
    with pytest.raises(AffrontError, match="is the input"):
        evaluate(tmp_path / "out/mistakes.csv", "label", out=tmp_path / "out", force=True)
    (tmp_path / "summary.tsv").write_text("mine")
    with pytest.raises(AffrontError, match="not from affront evaluate"):
        evaluate(TABLE, "verdict", out=tmp_path, force=True)


def test_posts_of_one_class_give_what_they_can():
    row = evaluate(TABLE.query("kind == 'ok'"), "verdict", model="linear").scores.iloc[0]
    assert row["positive"] == 0
    assert row[["recall", "auc", "macro_f1"]].isna().all()
    assert 0 < row["queue"] < 0.3


@given(st.lists(st.tuples(st.integers(0, 5), st.booleans()), max_size=30))
def test_auc_agrees_with_scikit_learn_with_ties(pairs):
    scores, gold = map(np.array, zip((2, True), (3, False), *pairs, strict=True))
    assert auc(scores, gold, ~gold).value == pytest.approx(
        metrics.roc_auc_score(gold, scores), abs=1e-6
    )


def test_aucs_interval_is_that_of_the_plain_bootstrap():
    rng = np.random.default_rng(0)
    gold = rng.random(400) < 0.3
    scores = rng.normal(gold)
    resamples = rng.integers(400, size=(600, 400))
    plain = np.percentile(
        [metrics.roc_auc_score(gold[r], scores[r]) for r in resamples], [2.5, 97.5]
    )
    assert auc(scores, gold, ~gold).interval == pytest.approx(tuple(plain), abs=0.008)
