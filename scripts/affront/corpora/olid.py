"""OLID (Zampieri et al. 2019), split as LTL-UDE split it."""

from pathlib import Path
from typing import TYPE_CHECKING

from affront.corpora.assets import Source
from affront.corpora.corpus import Corpus, read_table, stacked
from affront.corpora.meanings import Meaning, as_they_are, by_label
from affront.corpora.moderation import CLEAN, TOXIC
from affront.heads import Condition, Head

if TYPE_CHECKING:
    import pandas as pd

FIRST_DEV_ID = 78210  # the authors' dev split is the 3,240 highest ids, not the file's last rows

HARMLESS, OFFENSIVE = "NOT", "OFF"
OFFENCE = Head("a", (HARMLESS, OFFENSIVE), positive=(OFFENSIVE,), pooling="max")
TYPE = Head("b", ("TIN", "UNT"), under=Condition("a", OFFENSIVE), column="type")
TARGET = Head("c", ("GRP", "IND", "OTH"), under=Condition("b", "TIN"), column="target")
TASKS = OFFENCE.name, TYPE.name, TARGET.name


def read_olid(training: Path, trial: Path, test: Path, *test_labels: Path) -> pd.DataFrame:
    labelled = read_table(training, quoted=True)
    is_dev = labelled["id"].astype(int) >= FIRST_DEV_ID
    labelled["split"] = is_dev.map({True: "dev", False: "train"})

    # The test posts of B and C are among those of A.
    tests = read_table(test, quoted=True).assign(split="test")
    for task, path in zip(TASKS, test_labels, strict=True):
        labels = read_table(path, ["id", "label"], separator=",").set_index("id")
        tests[f"subtask_{task}"] = tests["id"].map(labels["label"])

    # The trial set's B and C follow an older scheme, so only its A is kept.
    trials = read_table(trial, ["tweet", "subtask_a", "b", "c"]).drop(columns=["b", "c"])
    trials = stacked(trials).assign(split="trial")
    return stacked(labelled, tests, trials).rename(columns={"tweet": "text"})


OLID = Corpus(
    "olid",
    "OLID (Zampieri et al. 2019)",
    "Twitter",
    Source(
        (
            "olid/olid-training-v1.0.tsv",
            "olid/offenseval-trial.txt",
            "olid/testset-levela.tsv",
            *(f"olid/labels-level{task}.csv" for task in TASKS),
        ),
        sample="posts/*",
    ),
    read_olid,
    splits=("train", "dev", "test", "trial"),
    meanings={
        head: Meaning(f"subtask_{head.name}", as_they_are(head) | {"NULL": None})
        for head in (OFFENCE, TYPE, TARGET)
    },
    implies=by_label("subtask_a", {OFFENSIVE: TOXIC, HARMLESS: CLEAN}),
)
