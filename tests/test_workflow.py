"""Real Snakemake runs on the demo's posts, in a checkout that the tests edit."""

import shutil
from contextlib import contextmanager

import pandas as pd
import pytest

from affront import Scorer
from affront.evaluation.predictions import read_predictions
from running import Workflow
from tiny import ROOT

RUNS = "results/runs/demo"
REPORTING = {"tabulate", "figures", "report", "demo"}
SPY = {"class": "spy:Spy", "settings": {"word": "idiot"}, "compare_with": "lexicon"}


@pytest.fixture(scope="module")
def done(tmp_path_factory, encoder):
    workflow = Workflow(
        tmp_path_factory.mktemp("checkout"),
        copy_code=True,
        small_encoder=encoder,
        systems=["lexicon", "ensemble", "bert-trans"],
        own_systems={"spy": SPY},
        settings={"spy": {"paraphrases": ["ru"]}, "bert": {"epochs": 1}},
        beyond=[],
        jamming=["lexicon"],
    )
    shutil.copy(ROOT / "tests/spy.py", workflow.folder)
    workflow.output = workflow.run("demo")
    return workflow


@contextmanager
def edited(path, old, new):
    before = path.read_text()
    assert old in before
    path.write_text(before.replace(old, new))
    try:
        yield
    finally:
        path.write_text(before)


def retrained(*systems):
    return {f"{rule} a {system}" for system in systems for rule in ("train", "predict")}


VOTING = {"combine a ensemble", "evaluate a ensemble"} | REPORTING


def test_it_ends_by_saying_that_it_is_a_demo_and_where_the_results_are(done):
    notice, place = done.output.strip().splitlines()[-2:]
    assert "not a reproduction" in notice
    assert "not a reproduction" in (done / place.split()[-1]).read_text()


def test_a_second_run_does_nothing(done):
    assert "Nothing to be done" in done.run("demo")


def test_comments_docstrings_and_touched_files_rerun_nothing(done):
    (done / "scripts/affront/demo/posts/1-training.tsv").touch()
    with edited(
        done / "scripts/affront/models/base.py", '"""The interface', '# a note\n"""An interface'
    ):
        assert done.planned("demo") == set()


def test_a_models_code_reruns_its_systems_and_what_depends_on_them(done):
    with edited(done / "scripts/affront/models/fitted.py", "ROWS = 1000", "ROWS = 999"):
        assert done.planned("demo") == retrained("svm", "logreg") | VOTING


def test_a_setting_reruns_its_system_even_without_snakemakes_own_folder(done):
    shutil.rmtree(done / ".snakemake")
    settings = done.config["settings"] | {"logreg": {"pooling": "mean"}}
    assert done.planned("demo", settings=settings) == retrained("logreg") | VOTING


def test_a_users_class_is_tracked_too(done):
    with edited(done / "spy.py", "self.word in post", "self.word in post.lower()"):
        assert done.planned("demo") == retrained("spy") | {"evaluate a spy"} | REPORTING


def test_a_figure_or_template_trains_nothing(done):
    with edited(done / "scripts/affront/report/figures.py", "PER_ROW = 5", "PER_ROW = 4"):
        assert done.planned("demo") == {"figures", "report", "demo"}
    with edited(done / "scripts/affront/report/templates/base.html", "62rem", "60rem"):
        assert done.planned("demo") == {"report", "demo"}


def test_no_dev_or_test_post_is_ever_trained_on(done):
    train, held = (
        pd.read_parquet(done / f"results/data/demo/{part}.parquet") for part in ("train", "eval")
    )
    lists = list((done / RUNS).glob("*/*/*/training-ids.txt"))
    assert len(lists) == 6
    for path in lists:
        assert set(path.read_text().split()) == set(train["id"])
    assert set(held["id"]).isdisjoint(train["id"])

    # The file of round trips has dev posts in it too, as the real ones do.
    trips = pd.read_csv(
        done / "scripts/affront/demo/ru/round-trips.tsv",
        sep="\t",
        names=["id", "text", "a"],
        dtype=str,
    )
    seen = set((done / "seen.txt").read_text().split("\n"))
    assert trips["id"].isin(held["id"]).any()
    assert seen.isdisjoint([*held["text"], *trips["text"][trips["id"].isin(held["id"])]])
    assert len(seen) > len(train)


@pytest.mark.parametrize("system", ["ensemble", "svm", "lexicon", "bert"])
def test_a_model_folder_alone_scores_as_the_workflow_did(done, tmp_path, system):
    folder = shutil.copytree(done / f"{RUNS}/a/{system}/seed1/model", tmp_path / "model")
    posts = pd.read_parquet(done / "results/data/demo/eval.parquet")
    predicted = read_predictions(done / f"{RUNS}/a/{system}/seed1/predictions.tsv")[: len(posts)]
    assert list(Scorer.load(folder).predict(posts["text"])["label"]) == list(predicted["label"])


def test_a_users_class_is_in_the_tables_with_its_comparison(done):
    tables = done / "results/reports/demo/tables"
    assert "spy" in set(pd.read_csv(tables / "scores.tsv", sep="\t")["system"])
    assert set(pd.read_csv(tables / "comparisons.tsv", sep="\t")["claim"]) == {"spy beats lexicon"}
    assert r"\begin{tabular}" in (tables / "scores.tex").read_text()


def test_a_damaged_file_is_made_again(done):
    tokens, predictions = (
        done / "results/data/demo/noise.tokens.parquet",
        f"{RUNS}/a/lexicon/seed1/predictions.tsv",
    )
    expected = (done / predictions).read_text()
    tokens.write_bytes(tokens.read_bytes()[:-99])
    (done / predictions).unlink()
    assert "will be made again" in done.run(predictions)
    assert (done / predictions).read_text() == expected


def test_when_one_system_fails_the_others_finish_and_the_cause_comes_last(done):
    broken = {"broken": SPY | {"settings": {"word": "", "fail": True}}}
    targets = [f"{RUNS}/a/{system}/seed1/predictions.tsv" for system in ("broken", "majority")]
    output = done.run(*targets, ok=False, own_systems=done.config["own_systems"] | broken)
    assert output.strip().splitlines()[-2:] == [
        "ValueError: asked to fail",
        "  log: results/logs/demo/a.broken.seed1.train.log",
    ]
    assert (done / targets[1]).exists()
