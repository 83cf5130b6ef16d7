"""The WASSA 2018 implicit-emotion tweets (Klinger et al. 2018), which UTFPR-Reuse starts from."""

from pathlib import Path
from typing import TYPE_CHECKING

from affront.corpora.assets import Source
from affront.corpora.corpus import Corpus, label_column, read_table, stacked
from affront.corpora.meanings import Meaning, as_they_are
from affront.heads import Head

if TYPE_CHECKING:
    import pandas as pd

DEV_EVERY = 20
MASK = "[#TRIGGERWORD#]"  # stands where the tweet named its emotion
MASKED_WORDS = {
    "anger": "angry",
    "disgust": "disgusted",
    "fear": "afraid",
    "joy": "happy",
    "sad": "sad",
    "surprise": "surprised",
}
EMOTION = Head("emotion", tuple(MASKED_WORDS))


def read_wassa(test: Path, trial: Path, trial_labels: Path, *training: Path) -> pd.DataFrame:
    tables = [read_table(path, ["emotion", "text"]) for path in (trial, test, *training)]
    tables[0]["emotion"] = read_table(trial_labels, ["emotion"])["emotion"]  # its own is a dummy
    posts = stacked(*tables)
    posts["text"] = posts["text"].str.replace("@USERNAME", "@USER").str.replace("[NEWLINE]", " ")
    posts["text"] = posts["text"].str.replace("http://url.removed", "URL")
    return posts.assign(split=["train" if row % DEV_EVERY else "dev" for row in posts.index])


def unmasked(posts: pd.DataFrame) -> pd.Series:
    return posts["text"].combine(
        posts[label_column(EMOTION.name)],
        lambda text, label: text.replace(MASK, MASKED_WORDS[label]),
    )


WASSA = Corpus(
    "wassa2018",
    "WASSA (Klinger et al. 2018)",
    "Twitter",
    Source(
        ("wassa2018/test-text-labels.csv", "wassa2018/trial-v3.csv", "wassa2018/trial.labels"),
        sample="emotions/*",
    ),
    read_wassa,
    splits=("train", "dev"),
    meanings={EMOTION: Meaning("emotion", as_they_are(EMOTION))},
)
