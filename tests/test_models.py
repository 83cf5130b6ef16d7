"""One contract for every model class."""

import json
import shutil
import subprocess
import sys
from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.svm import SVC

from affront import AffrontError
from affront.corpora.olid import read_olid
from affront.corpora.parts import write_part
from affront.models import fitted
from affront.models.base import Examples, Job
from affront.models.folder import build, open_model, seal
from affront.models.states import States
from affront.papers.ltl_ude import estimators
from affront.papers.ltl_ude.embedding import WordVectors
from affront.papers.ltl_ude.estimators import fit_classifier, resample
from affront.papers.ltl_ude.vote import Vote
from affront.scorer import BUNDLED
from affront.text.tokenizer import tokens_view
from affront.training.augmentation import Curriculum
from affront.training.calibration import calibrate
from affront.workflow.catalogue import CATALOGUE
from affront.workflow.steps import fold
from affront.workflow.views import read_views
from tiny import DEMO

POSTS = read_olid(*sorted((DEMO / "posts").iterdir()))
SYSTEMS = ["majority", "lexicon", "svm", "logreg", "forest", "tree", "mlp", "bert", "utfpr-scratch"]
SYSTEMS += ["joint", "compact", "linear", "bundled", "head"]
QUICKLY = {"epochs": 10, "patience": 10, "learning_rate": 0.005, "batch_size": 16}


def examples(split, row, encoder):
    posts = POSTS[POSTS["split"] == split]
    inputs = np.array(list(posts["text"]), dtype=object)
    if row.view == "states":
        inputs = States(BUNDLED / "compact").of(inputs)
    elif row.view != "text":
        inputs = np.array([tokens_view(text) for text in inputs], dtype=object)
    if row.view == "vectors":
        inputs = WordVectors(encoder).pool(inputs)
    tasks = row.tasks if row.multitask else "a"
    return Examples(inputs, {t: posts[f"label_{t}"].to_numpy(object, na_value=None) for t in tasks})


def train(system, encoder, seed=1, **changes):
    row = CATALOGUE[system]
    settings = {
        key: QUICKLY.get(key, value) for key, value in row.settings.items() if key != "encoders"
    }
    data = examples("train", row, encoder)
    classes = {task: sorted(set(labels) - {None}) for task, labels in data.levels.items()}
    recipe = {"model": row.model, "settings": settings | changes}
    model = build(row.model, recipe["settings"], classes)
    files = {"encoders": [encoder], "lexicons": [DEMO / "lexicons/words.txt"]}
    files["source"] = [BUNDLED / "compact"] if row.view == "states" else []
    model.fit(data, Job(seed, examples("dev", row, encoder), files))
    return model, data, {"recipe": recipe, "classes": classes}


def assert_same(one, other, rows=slice(None)):
    assert list(one.labels[rows]) == list(other.labels)
    for label, probabilities in one.probabilities.items():
        assert np.allclose(probabilities[rows], other.probabilities[label], atol=1e-5)


@pytest.fixture(scope="module", params=SYSTEMS)
def trained(request, encoder):
    return request.param, *train(request.param, encoder)


def test_it_learns(trained):
    system, model, data, _ = trained
    predicted = model.predict(data.posts)
    baseline = (data.labels == "NOT").mean()
    accuracy = (predicted.labels == data.labels).mean()
    assert accuracy == baseline if system == "majority" else accuracy > baseline + 0.03
    if predicted.probabilities:
        assert np.allclose(sum(predicted.probabilities.values()), 1, atol=1e-5)


def test_a_prediction_does_not_depend_on_the_other_posts(trained):
    _, model, data, _ = trained
    together = model.predict(data.posts)
    for rows in ([0], [7], [40, 3, 3, 21]):
        assert_same(together, model.predict(data.posts[rows]), rows)


def test_it_survives_saving_and_moving_without_pickle(trained, tmp_path):
    _, model, data, manifest = trained
    (tmp_path / "saved").mkdir()
    model.save(tmp_path / "saved")
    seal(tmp_path / "saved", manifest)
    moved = (tmp_path / "saved").rename(tmp_path / "moved")
    assert_same(model.predict(data.posts), open_model(moved).predict(data.posts))
    suffixes = {file.suffix for file in moved.rglob("*") if file.is_file()}
    assert suffixes <= {".json", ".md", ".npy", ".npz", ".onnx", ".safetensors"}


@pytest.mark.parametrize("system", ["forest", "bert", "utfpr-scratch"])
def test_the_seed_decides_the_result(system, encoder):
    shorter = {} if system == "forest" else {"epochs": 1}
    runs = [train(system, encoder, seed, **shorter) for seed in (1, 1, 2)]
    first, again, other = (
        model.predict(data.posts).probabilities["OFF"] for model, data, _ in runs
    )
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_the_frozen_gru_cannot_tell_unseen_words_apart(encoder):
    model, _, _ = train("utfpr-scratch", encoder, epochs=1)
    posts = [["you", "idiiot"], ["you", "flowr"], ["you", "idiot"]]
    regular = model.predict(posts).probabilities["OFF"]
    model.frozen = True
    frozen = model.predict(posts).probabilities["OFF"]
    assert regular[0] != pytest.approx(regular[1])
    assert frozen[0] == pytest.approx(frozen[1])
    assert frozen[2] == pytest.approx(regular[2])


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("classes", [2, 3, 4])
@pytest.mark.parametrize("name", ["svm", "logreg", "forest", "tree", "mlp"])
def test_the_arrays_predict_as_scikit_learn_does(name, classes):
    from sklearn import ensemble, linear_model, neural_network, svm, tree

    rng = np.random.default_rng(classes)
    labels = rng.choice(classes, 120, p=np.arange(1, classes + 1) / sum(range(classes + 1)))
    features, new = rng.normal(size=(120, 5)) + labels[:, None] / 2, rng.normal(1, size=(200, 5))
    rows = resample(labels, "over", 0)
    assert len(set(np.bincount(labels[rows]))) == 1
    reference = {
        "svm": partial(svm.SVC, tol=1e-8),
        "logreg": linear_model.LogisticRegression,
        "forest": ensemble.RandomForestClassifier,
        "tree": tree.DecisionTreeClassifier,
        "mlp": neural_network.MLPClassifier,
    }[name](random_state=0).fit(features[rows], labels[rows])
    arrays = fit_classifier(name, {"tol": 1e-8} if name == "svm" else {}, features, labels, rows, 0)
    if name == "svm":
        assert np.array_equal(fitted.svm(arrays, new), reference.predict(new))
    else:
        apply = fitted.trees if name in ("tree", "forest") else fitted.layers
        assert np.allclose(apply(arrays, new), reference.predict_proba(new))


def test_votes(tmp_path):
    seal(tmp_path, {"classes": {"c": ["GRP", "IND"]}})
    ballots = [["IND", "GRP", "IND"], ["IND", "GRP", "GRP"], ["GRP", "OTH", "GRP"]]
    two_vote = Vote("two-vote")
    two_vote.classes, two_vote.folders = {"c": ["GRP", "IND", "OTH"]}, [tmp_path]
    assert list(two_vote.decide(ballots[:2]).labels) == ["IND", "GRP", "OTH"]
    assert list(Vote("majority").decide(ballots).labels) == ["IND", "GRP", "GRP"]


@pytest.mark.parametrize(
    ("file", "change", "message"),
    [
        ("weights.npy", lambda data: data[:-1] + b"?", "weights.npy is missing or damaged"),
        ("manifest.json", lambda data: data[:50], "manifest.json is damaged"),
        (
            "manifest.json",
            lambda data: json.dumps(json.loads(data) | {"format": 99}).encode(),
            "format 99",
        ),
        (
            "manifest.json",
            lambda data: data.replace(b'"model": "linear"', b'"model": "os:system"'),
            "not a subclass",
        ),
    ],
)
def test_a_damaged_or_foreign_folder_is_refused(tmp_path, file, change, message):
    folder = shutil.copytree(BUNDLED / "linear", tmp_path / "model")
    (folder / file).write_bytes(change((folder / file).read_bytes()))
    with pytest.raises(AffrontError, match=message):
        open_model(folder)


def test_jobs_get_a_gpu_each_and_wait_for_a_free_one(tmp_path, monkeypatch):
    monkeypatch.setenv("AFFRONT_GPU_LOCKS", str(tmp_path))
    program = (
        "from affront.training.neural.gpus import *; print(claim_gpu([0, 1]), flush=True); input()"
    )

    def job():
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        return subprocess.Popen([sys.executable, "-c", program], **pipes)

    first = job()
    assert first.stdout.readline() == "0\n"
    second = job()
    assert second.stdout.readline() == "1\n"
    third = job()
    second.communicate("\n")
    assert third.communicate("\n")[0] == "1\n"
    first.communicate("\n")


def test_a_fold_borrows_the_right_rows_of_its_data_sets_view(tmp_path):
    whole, folded = tmp_path / "own", tmp_path / "own.fold2"
    write_part(
        pd.DataFrame({"text": list("abcde"), "fold": [2, 1, 2, 3, 1]}), whole / "train.parquet"
    )
    np.save(whole / "train.states.npy", np.array(list("ABCDE")))
    parts = [folded / "train.parquet", folded / "eval.parquet"]
    fold.main("2", whole / "train.parquet", *parts)
    assert "".join(read_views("states", [whole / "train.states.npy"] * 2, parts)) == "BDEAC"
    assert "".join(read_views("text", parts, parts)) == "bdeac"


def test_a_large_svm_warns_and_gives_the_same_answers(monkeypatch, caplog):
    features = np.random.default_rng(0).normal(size=(60, 4))
    labels, rows = (features[:, 0] > 0).astype(int), np.arange(60)
    small = estimators.fit_svm(SVC(), features, labels, rows)
    assert not caplog.text
    monkeypatch.setattr(estimators, "LARGEST_KERNEL", 50)
    large = estimators.fit_svm(SVC(), features, labels, rows)
    assert "quadratic" in caplog.text
    assert list(fitted.svm(large, features)) == list(fitted.svm(small, features))


def test_slack_leans_further_towards_the_rare_class():
    rng = np.random.default_rng(0)
    rare = rng.random(2000) < 0.3
    logits = np.column_stack([np.zeros(2000), rng.normal(2 * rare - 1.8)])
    labels = np.where(rare, "OFF", "NOT").astype(object)
    strict, loose = (calibrate(logits, labels, ["NOT", "OFF"], slack)[2] for slack in (0, 1))
    assert np.diff(strict) < np.diff(loose) == pytest.approx(np.log(0.7 / 0.3), abs=0.1)


def test_a_teacher_that_is_sure_of_nothing_can_still_teach(tmp_path):
    texts = [f"post {number}" for number in range(100)]
    taught = tmp_path / "soft-labels.parquet"
    pd.DataFrame({"text": texts, "a_NOT": 0.5, "a_OFF": 0.5}).to_parquet(taught)
    examples = Examples(texts, {"a": np.array(["NOT", "OFF"] * 50, dtype=object)})
    job, classes = Job(files={"soft_labels": [taught]}), {"a": ["NOT", "OFF"]}
    drawn, targets = Curriculum(examples, job, classes, noise=0, lessons=True).epoch()
    assert len(drawn) == len(targets) > 100
    assert targets[:2].tolist() == [[0.75, 0.25], [0.25, 0.75]]
