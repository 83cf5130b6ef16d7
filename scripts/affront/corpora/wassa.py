"""The WASSA 2018 implicit-emotion tweets (Klinger et al. 2018), which UTFPR-Reuse starts from."""

from pathlib import Path

import pandas as pd

from affront.corpora.olid import read_tsv
from affront.corpora.parts import label_column

DEV_EVERY = 20


def read_wassa(test: Path, trial: Path, trial_labels: Path, *training: Path) -> pd.DataFrame:
    label = label_column("emotion")
    tables = [read_tsv(path, [label, "text"]) for path in (trial, test, *training)]
    tables[0][label] = read_tsv(trial_labels, [label])[label]  # the trial file's own is a dummy
    posts = pd.concat(tables, ignore_index=True)
    posts["text"] = posts["text"].str.replace("@USERNAME", "@USER").str.replace("[NEWLINE]", " ")
    posts["text"] = posts["text"].str.replace("http://url.removed", "URL")
    splits = ["train" if row % DEV_EVERY else "dev" for row in posts.index]
    return posts.assign(split=splits, id=(posts.index + 1).astype(str))
