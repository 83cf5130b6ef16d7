"""OLID (Zampieri et al. 2019), split as LTL-UDE split it."""

import csv
from pathlib import Path

import pandas as pd

from affront.corpora.parts import label_column

FIRST_DEV_ID = 78210  # the authors' dev split is the 3,240 highest ids, not the file's last rows


def read_tsv(path: Path, names: list[str] | None = None, quoted: bool = False) -> pd.DataFrame:
    """Read a published file with every cell as text: a post may well say "NA"."""
    quoting = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    return pd.read_csv(path, sep="\t", names=names, dtype=str, na_filter=False, quoting=quoting)


def read_olid(training: Path, trial: Path, test: Path, *test_labels: Path) -> pd.DataFrame:
    renames = {"tweet": "text"} | {f"subtask_{task}": label_column(task) for task in "abc"}
    labelled = read_tsv(training, quoted=True).rename(columns=renames)
    is_dev = labelled["id"].astype(int) >= FIRST_DEV_ID
    labelled["split"] = is_dev.map({True: "dev", False: "train"})

    # The test posts of B and C are among those of A.
    tests = read_tsv(test, quoted=True).rename(columns=renames).assign(split="test")
    for task, path in zip("abc", test_labels, strict=True):
        labels = pd.read_csv(path, names=["id", "label"], dtype=str, index_col="id")
        tests[label_column(task)] = tests["id"].map(labels["label"])

    # The trial set's B and C follow an older scheme, so only its A is kept.
    trials = read_tsv(trial, ["text", label_column("a"), "b", "c"]).drop(columns=["b", "c"])
    trials = trials.assign(split="trial", id=(trials.index + 1).astype(str))

    posts = pd.concat([labelled, tests, trials], ignore_index=True)
    return posts.replace({label_column(task): {"NULL": None} for task in "bc"})
