"""Real runs on OLID, and what is published of them."""

import json
import re
import shutil
from importlib.metadata import version

import pandas as pd
import pytest

from affront.evaluation.predictions import read_predictions
from affront.provenance import cpu_fact
from browser import opened
from installing import installed_wheel
from running import Workflow
from tiny import ROOT

PUBLISHED = ROOT / "results/published"
(PUBLISHED_SVM, *_) = json.loads((PUBLISHED / "manifests/a.svm.json").read_text())["manifests"]
# Another processor or library rounds the word vectors otherwise, so a tree takes another path.
ROUNDS_AS_PUBLISHED = (
    "AMD" in cpu_fact("model name")
    and "avx512_bf16" in cpu_fact("flags")
    and all(version(name) == PUBLISHED_SVM["versions"][name] for name in ("numpy", "scikit-learn"))
)


def summary(folder):
    return pd.read_csv(folder / "summary.tsv", sep="\t").set_index(["task", "system", "split"])


@pytest.fixture(scope="module")
def quick(tmp_path_factory, mirror):
    with installed_wheel(tmp_path_factory.mktemp("quick")) as install:
        workflow = Workflow(install.home)
        workflow.launcher = [install.venv / "bin/affront", "run"]
        workflow.run("quick")
        yield workflow


@pytest.mark.slow
def test_quick_gives_the_published_predictions(quick):
    report = quick / "results/reports/olid"
    scores = summary(report)["macro_f1"]
    assert scores["a", "svm", "test"] >= 0.71
    assert scores["c", "vote-mlp-mlp", "test"] >= 0.50
    files = sorted((report / "predictions").iterdir())
    assert len(files) == 27
    for file in files:
        found, published = map(read_predictions, (file, PUBLISHED / "predictions" / file.name))
        if ROUNDS_AS_PUBLISHED or file.name.split(".")[1] in ("majority", "lexicon"):
            pd.testing.assert_frame_equal(found, published, check_exact=True, obj=file.name)
    assert (scores - summary(PUBLISHED)["macro_f1"][scores.index]).abs().max() < 0.04
    assert "Nothing to be done" in quick.run("quick")


@pytest.mark.slow
def test_users_own_systems_join_the_report_and_publishing_adds_to_what_is_there(quick, encoder):
    gold = pd.read_parquet(quick / "results/data/olid/eval.parquet").query("split == 'test'")
    gold[["split", "id"]].assign(label=gold["label_a"]).to_csv(
        quick / "oracle.tsv", sep="\t", index=False
    )
    own = {
        "oracle": {"predictions": "oracle.tsv", "compare_with": "svm"},
        "tiny": {"encoder": encoder, "settings": {"max_steps": 3}, "compare_with": "svm"},
    }
    shutil.copytree(PUBLISHED, quick / "results/published")
    quick.run("all", "publish", systems=[], own_systems=own, settings={"bert": {"epochs": 9}})

    scores = summary(quick / "results/published")
    assert scores["macro_f1"]["a", "oracle", "test"] == 1
    assert (
        scores["macro_f1"]["a", "bert", "test"]
        == summary(PUBLISHED)["macro_f1"]["a", "bert", "test"]
    )
    assert scores["state"]["a", "bert", "test"] == "stale: settings changed"
    compared = pd.read_csv(quick / "results/published/tables/comparisons.tsv", sep="\t").set_index(
        "measured"
    )
    assert compared["verdict"]["oracle − svm, A test"] == "supported"
    assert compared["verdict"]["tiny − svm, A dev"] == "contradicted"


@pytest.mark.slow
def test_the_published_report_is_rebuilt_from_its_predictions_without_training(tmp_path, mirror):
    for name in ("predictions", "manifests"):
        shutil.copytree(PUBLISHED / name, tmp_path / "results/published" / name)
    Workflow(tmp_path).run("publish")
    assert not (tmp_path / "results/runs").exists()
    pd.testing.assert_frame_equal(
        summary(tmp_path / "results/published"), summary(PUBLISHED), atol=2e-4
    )
    assert set(summary(PUBLISHED)["state"]) == {"current"}


@pytest.mark.slow
@pytest.mark.parametrize("width", [375, 1280])
def test_the_published_report_in_a_browser(width):
    with opened(PUBLISHED / "report.html", width) as page:
        assert page.locator("#table-papers tbody tr").count() == 31
        assert page.locator("#table-claims tbody tr").count() == 12


def test_the_readmes_figures_are_the_published_ones():
    scores, readme = summary(PUBLISHED)["macro_f1"], (ROOT / "README.md").read_text()
    rows = re.findall(
        r"^\| `([\w-]+)` \| ([ABC]) (\w+) \| [^|]* \| (\.\d{3}) ", readme, re.MULTILINE
    )
    assert len(rows) >= 6
    for system, task, split, figure in rows:
        assert float(figure) == pytest.approx(scores[task.lower(), system, split], abs=0.00056)
