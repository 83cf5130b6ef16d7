"""Make models.tar.xz and expected.json with the last affront that wrote format 1.

    git clone . /tmp/old && git -C /tmp/old checkout 4022adf
    python tests/format1/make.py /tmp/old

It needs that commit's pinned libraries, alt-profanity-check, and a processor without bf16, so that
the results are in fp32. The posts are model-written.
"""

import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from transformers import BertConfig, BertForSequenceClassification

HERE = Path(__file__).resolve().parent
TUNING = {"epochs": 8, "learning_rate": 0.01}
PLAIN = {"noise": 0, "lessons": False}  # fewer features make a smaller archive
CONFIG = {
    "own_systems": {"spy": {"class": "spy:Spy", "settings": {"word": "idiot"}}},
    "settings": {
        "bert": TUNING,
        "joint": TUNING | PLAIN,
        "compact": TUNING | PLAIN | {"layers": 1},
        "linear": PLAIN,
        "forest": {"options": {"n_estimators": 5}},
        "utfpr-scratch": {"character_size": 4, "hidden_size": 8, "epochs": 6, "batch_size": 32},
    },
}
FROM_WORKFLOW = [
    *("a/majority", "a/lexicon", "a/svm", "a/logreg", "a/forest", "c/mlp", "a/bert", "a/ensemble"),
    *("c/vote-svm-mlp", "a/utfpr-scratch", "a/utfpr-frozen", "abc/joint", "abc/compact"),
    *("abc/linear", "a/toxic-bert", "a/profanity-check", "a/spy"),
]
FROM_TRAIN = {
    "linear-threshold": "--systems linear --label verdict --positive remove --min-recall 0.9",
    "linear-classes": "--systems linear --label kind",
    "bundled": "--systems bundled --label verdict --positive remove",
    "head": "--systems head --label kind --positive targeted --positive untargeted",
    "compact": "--systems compact --label verdict --positive remove --encoder encoder",
    "vote": "--systems vote-svm-svm --label kind",
}


def affront(*arguments):
    subprocess.run([sys.executable, "-m", "affront", *arguments], check=True)


def write_inputs():
    from tiny import DEMO, build_encoder

    # With a classifier, the encoder can also stand in for toxic-bert.
    small = {"hidden_size": 16, "intermediate_size": 16, "initializer_range": 0.2}
    config = BertConfig.from_pretrained(build_encoder(Path("encoder")), **small)
    torch.manual_seed(0)
    BertForSequenceClassification(config).save_pretrained("encoder")

    posts = pd.read_csv(DEMO / "posts/1-training.tsv", sep="\t")
    verdict = posts["subtask_a"].map({"OFF": "remove", "NOT": "keep"})
    kind = posts["subtask_b"].map({"TIN": "targeted", "UNT": "untargeted"}).fillna("civil")
    table = pd.DataFrame({"text": posts["tweet"], "verdict": verdict, "kind": kind})
    table.to_csv("posts.csv", index=False)

    words = sorted(set(posts["tweet"].str.lower().str.findall("[a-z]+").sum()))
    vectors = np.random.default_rng(0).normal(size=(len(words), 8)).round(1)
    pd.DataFrame(vectors, words).to_csv("vectors.txt", sep=" ", header=False)

    # The workflow's word vectors come from the encoder, and those of `train` from a file.
    for name, key, path in ("run", "small_encoder", "encoder"), ("train", "vectors", "vectors.txt"):
        Path(f"{name}.json").write_text(json.dumps(CONFIG | {key: str(Path(path).resolve())}))


def make_models():
    folders = {name: f"results/runs/demo/{name}/seed1/model" for name in FROM_WORKFLOW}
    affront("run", *folders.values(), "--cores", "2", "--configfile", "run.json")
    for name, folder in folders.items():
        shutil.copytree(folder, f"models/{name.replace('/', '-')}")

    # A head's folder holds a copy of the bundled model, so a tiny one takes its place.
    shutil.rmtree("old/scripts/affront/bundled/compact")
    shutil.copytree("models/abc-compact", "old/scripts/affront/bundled/compact")
    for name, options in FROM_TRAIN.items():
        shared = f"--text text --folds 2 --configfile train.json -o models/own-{name}"
        affront("train", "posts.csv", *shared.split(), *options.split())
        Path(f"models/own-{name}/report.html").unlink()  # large, and no part of the model


def pack():
    from affront import Scorer

    posts = json.loads((HERE / "posts.json").read_text("utf-8"))
    rows = []
    with tarfile.open(HERE / "models.tar.xz", "w:xz", preset=9) as archive:
        for folder in sorted(Path("models").iterdir()):
            archive.add(folder, folder.name)
            scored = Scorer.load(folder).predict(posts, explain=True)
            columns = {
                name: json.loads(cells.to_json(orient="values")) for name, cells in scored.items()
            }
            rows.append(f'"{folder.name}": {json.dumps(columns)}')
    (HERE / "expected.json").write_text("{\n" + ",\n".join(rows) + "\n}\n")


if __name__ == "__main__":
    work = Path(tempfile.mkdtemp(prefix="format1-"))
    shutil.copytree(sys.argv[1], work / "old", ignore=shutil.ignore_patterns(".*"))
    os.chdir(work)
    sys.path[:0] = code = [str(work / "old/scripts"), str(work / "old/tests")]
    os.environ["PYTHONPATH"] = os.pathsep.join(code)
    write_inputs()
    make_models()
    pack()
