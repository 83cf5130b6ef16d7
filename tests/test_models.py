"""One contract for every model class."""

import json
import shutil
import subprocess
import sys
from functools import partial

import numpy as np
import pandas as pd
import pytest
from msgspec.structs import replace
from sklearn.svm import SVC

from affront import AffrontError
from affront.corpora.olid import OFFENCE, OLID, TARGET
from affront.models import fitted
from affront.models.base import Examples, Job, Predictions
from affront.models.building import build
from affront.models.folder import open_model, seal
from affront.models.manifest import Manifest, Recipe
from affront.models.views import open_view
from affront.papers.ltl_ude import estimators
from affront.papers.ltl_ude.estimators import fit_classifier, resample
from affront.scorer import BUNDLED
from affront.training.augmentation import Augmenter
from affront.training.calibration import calibrate
from affront.training.fitting import Training, Viewed, save_model
from affront.workflow.catalogue import BUILT_IN
from running import affront
from tiny import DEMO

POSTS = OLID.read(OLID.source.samples)
SYSTEMS = ["majority", "lexicon", "svm", "logreg", "forest", "tree", "mlp", "bert", "utfpr-scratch"]
SYSTEMS += ["joint", "compact-olid", "linear", "bundled", "head"]
QUICKLY = {"epochs": 10, "patience": 10, "learning_rate": 0.005, "batch_size": 16}


def manifest_of(recipe, heads, seed=1):
    return Manifest(system="", dataset="", seed=seed, recipe=recipe, heads=heads, languages=())


def train(system, encoder, seed=1, **changes):
    row = BUILT_IN[system]
    settings = {
        key: QUICKLY.get(key, value) for key, value in row.settings.items() if key != "encoders"
    }
    heads = tuple(OLID.heads.values()) if row.multitask else (OFFENCE,)
    files = {"encoders": [encoder], "lexicons": [DEMO / "lexicons/words.txt"]}
    files["view"] = [BUNDLED / "compact" if row.view == "states" else encoder]
    viewed = Viewed(POSTS, open_view(row.view, *files["view"])(list(POSTS["text"])))
    training = Training(
        manifest_of(Recipe(row.model, row.view, settings | changes), heads, seed),
        *(viewed.only(POSTS[POSTS["split"] == split]) for split in ("train", "dev")),
        files,
    )
    return training.fit(), training.train.examples(heads), training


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
    _, model, data, training = trained
    save_model(model, training.manifest, training.files["view"], tmp_path / "saved")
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
    seal(tmp_path, manifest_of(Recipe("shallow"), (replace(TARGET, labels=("GRP", "IND")),)))
    ballots = [["IND", "GRP", "IND"], ["IND", "GRP", "GRP"], ["GRP", "OTH", "GRP"]]
    ballots = [Predictions(np.array(labels)) for labels in ballots]
    two_vote, majority = (
        build(Recipe("vote", settings={"rule": rule}), [TARGET])
        for rule in ("two-vote", "majority")
    )
    two_vote.folders = [tmp_path]
    assert list(two_vote.decide("c", ballots[:2]).labels) == ["IND", "GRP", "OTH"]
    assert list(majority.decide("c", ballots).labels) == ["IND", "GRP", "GRP"]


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
            "--trust os:system",
        ),
    ],
)
def test_a_damaged_or_foreign_folder_is_refused(tmp_path, file, change, message):
    folder = shutil.copytree(BUNDLED / "linear", tmp_path / "model")
    (folder / file).write_bytes(change((folder / file).read_bytes()))
    with pytest.raises(AffrontError, match=message):
        open_model(folder)


def test_a_pretrained_models_own_code_is_never_run(encoder, tmp_path):
    model, _, training = train("bert", encoder, epochs=1)
    save_model(model, training.manifest, [], folder := tmp_path / "model")
    (folder / "theirs.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    classes = {"AutoConfig": "theirs.Config", "AutoModel": "theirs.Model"}
    (folder / "config.json").write_text(json.dumps({"model_type": "theirs", "auto_map": classes}))
    seal(folder, training.manifest)
    affront("score", "--post", "hi", "--model", folder, stdin=b"y\ny\ny\n", ok=False)
    assert not (tmp_path / "ran").exists()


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


def test_a_large_svm_warns_and_gives_the_same_answers(monkeypatch, caplog):
    features = np.random.default_rng(0).normal(size=(60, 4))
    labels, rows = (features[:, 0] > 0).astype(int), np.arange(60)
    small = estimators.fit_svm(SVC(), features, labels, rows)
    assert not caplog.text
    monkeypatch.setattr(estimators, "LARGEST_KERNEL", 50)
    large = estimators.fit_svm(SVC(), features, labels, rows)
    assert "quadratic" in caplog.text
    assert list(fitted.svm(large, features)) == list(fitted.svm(small, features))


def test_a_tolerance_adjusts_further_towards_the_rare_class():
    rng = np.random.default_rng(0)
    rare = rng.random(2000) < 0.3
    logits = np.column_stack([np.zeros(2000), rng.normal(2 * rare - 1.8)])
    labels = np.where(rare, "OFF", "NOT").astype(object)
    strict, loose = (
        calibrate(logits, labels, ["NOT", "OFF"], tolerance)[2] for tolerance in (0, 1)
    )
    assert np.diff(strict) < np.diff(loose) == pytest.approx(np.log(0.7 / 0.3), abs=0.1)


def test_a_teacher_that_is_sure_of_nothing_can_still_teach(tmp_path):
    texts = [f"post {number}" for number in range(100)]
    taught = tmp_path / "soft-labels.parquet"
    pd.DataFrame({"text": texts, "a_NOT": 0.5, "a_OFF": 0.5}).to_parquet(taught)
    examples = Examples(texts, {"a": np.array(["NOT", "OFF"] * 50, dtype=object)})
    job = Job(files={"soft_labels": [taught]})
    drawn, targets = Augmenter(examples, job, [OFFENCE], noise=0, synthetic=True).epoch()
    assert len(drawn) == len(targets) > 100
    assert targets[:2].tolist() == [[0.75, 0.25], [0.25, 0.75]]
