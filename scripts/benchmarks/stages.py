"""Each stage's time and memory at the usual size and at ten times that: stages.py SYSTEM ....

The posts are generated, and labelled by a keyword. The systems are those of the workflow.
"""

import json
import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from affront.cli.run import snakemake_command
from affront.corpora.assets import MINILM
from affront.corpora.olid import OLID
from affront.papers.ltl_ude.systems import ROUND_TRIPS
from benchmarks.posts import write_posts
from benchmarks.timing import process

SIZES = {"training": 13_240, "trial": 320, "test": 860}
# Every epoch or step costs the same, so a few tell as much as all. What is left is our own work.
FEW_STEPS = {"encoders": [MINILM], "max_steps": 20}
SHORTENED = {
    "seeds": [1],
    "learning_curve": [],
    "disguises": ["linear"],
    "settings": {"utfpr-scratch": {"epochs": 1}, "mlp": {"options": {"max_iter": 10}}}
    | dict.fromkeys(["bert", "bert-trans", "joint", "compact-olid", "compact"], FEW_STEPS),
}
USAGE = re.compile(r"done in (\S+) s, with at most (\d+) MB")


def labelled_posts(folder: Path, count: int) -> pd.DataFrame:
    posts = pd.read_csv(write_posts(folder / "posts.csv", count))
    rng = np.random.default_rng(0)
    is_off = posts["text"].str.contains("love|#") ^ (rng.random(count) < 0.15)
    return posts.assign(
        a=np.where(is_off, "OFF", "NOT"),
        b=np.where(is_off, rng.choice(["TIN", "UNT"], count, p=[0.9, 0.1]), "NULL"),
        c=np.where(is_off, rng.choice(["IND", "GRP", "OTH"], count, p=[0.6, 0.3, 0.1]), "NULL"),
    )


def write_olid(folder: Path, times: int) -> None:
    """Files in OLID's format, where the workflow takes them for downloaded."""
    training, trial, test, *labels = (
        folder / "results/downloads" / name for name in OLID.source.paths
    )
    training.parent.mkdir(parents=True)
    posts = labelled_posts(folder, times * sum(SIZES.values()))
    posts = posts.rename(columns={"text": "tweet"} | {task: f"subtask_{task}" for task in "abc"})
    posts["id"] += 78_210 - times * 10_000  # the ids from there on are dev
    ends = times * np.cumsum(list(SIZES.values()))
    posts[: ends[0]].to_csv(training, sep="\t", index=False)
    posts[ends[0] : ends[1]].drop(columns="id").to_csv(trial, sep="\t", index=False, header=False)
    posts[ends[1] :][["id", "tweet"]].to_csv(test, sep="\t", index=False)
    for path, task in zip(labels, "abc", strict=True):
        rows = posts[ends[1] :][["id", f"subtask_{task}"]].query(f"subtask_{task} != 'NULL'")
        rows.to_csv(path, index=False, header=False)
    for pivot, source in ROUND_TRIPS.items():
        path = folder / "results/downloads" / source.paths[0]
        path.parent.mkdir(exist_ok=True)
        trips = posts[: ends[0]][["id", "tweet", "subtask_a"]]
        trips.assign(tweet=trips["tweet"] + f" {pivot}").to_csv(
            path, sep="\t", index=False, header=False
        )


def measure(times: int, systems: list[str]) -> pd.DataFrame:
    with TemporaryDirectory() as scratch:
        write_olid(folder := Path(scratch), times)
        config = {"systems": systems} | SHORTENED
        (folder / "config.json").write_text(json.dumps(config))
        command = snakemake_command(["all", "--configfile", "config.json"])
        whole = process(*command[1:], cwd=folder)()
        rows = [
            (re.sub(r"\.seed\d+", "", log.stem), float(seconds), int(megabytes))
            for log in (folder / "results/logs").rglob("*.log")
            for seconds, megabytes in USAGE.findall(log.read_text())
            if "download" not in log.parts
        ]
    rows.append(("the whole run, by the clock", whole.seconds, round(whole.peak_mb)))
    jobs = pd.DataFrame(rows, columns=["stage", "seconds", "mb"])
    return jobs.groupby("stage").agg({"seconds": "sum", "mb": "max"})


if __name__ == "__main__":
    sizes = {f"{times}×": measure(times, sys.argv[1:]) for times in (1, 10)}
    print(pd.concat(sizes, axis=1).round(1).to_string())
