"""Every download: its pinned URLs, sha256 and licence (assets.tsv), and what it is for."""

import csv
from dataclasses import dataclass
from pathlib import Path

PACKAGE = Path(__file__).parents[1]
FASTTEXT = "vectors/crawl-300d-2M.vec.zip"
# Its publisher gives no checksum; the size, and the archive's own CRC, stand in for one.
SIZES = {FASTTEXT: 1_523_785_255}
PIVOTS = ("ru", "zh-TW", "ar")

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
MINILM_12 = "sentence-transformers/all-MiniLM-L12-v2"
BERT = "google-bert/bert-base-uncased"
ROBERTA = "FacebookAI/roberta-base"
TOXIC_BERT = "unitary/toxic-bert"
REVISIONS = {
    MINILM: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    MINILM_12: "a50ef00143b4d5391434df20ae11632588ac25be",
    BERT: "86b5e0934494bd15c9632b12f734a8a67f723594",
    ROBERTA: "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    TOXIC_BERT: "4d6c22e74ba2fdd26bc4f7238f50766b045a0d94",
}

# The files behind each role, in the order that their reader takes them.
ROLES = {
    "posts": [
        "olid/olid-training-v1.0.tsv",
        "olid/offenseval-trial.txt",
        "olid/testset-levela.tsv",
        *(f"olid/labels-level{task}.csv" for task in "abc"),
    ],
    "lexicons": [
        "lexicons/bad-words.txt",
        "lexicons/baseLexicon.txt",
        "lexicons/hurtlex-1.2/hurtlex_EN.tsv",
    ],
    **{pivot: [f"backtranslations/sub_taska_train_offenseval.tsv{pivot}"] for pivot in PIVOTS},
    "emotions": [
        "wassa2018/test-text-labels.csv",
        "wassa2018/trial-v3.csv",
        "wassa2018/trial.labels",
    ],
    "unlabelled": [
        "hasoc2019/english_dataset.tsv",
        "hasoc2019/english_data.tsv",
        "tweeteval-emoji/train_text.txt",
    ],
    "audit": ["hatecheck/test_suite_cases.csv"],
}


@dataclass(frozen=True)
class Asset:
    sha256: str
    urls: list[str]
    licence: str
    credit: str


with Path(__file__).with_name("assets.tsv").open(encoding="utf-8") as _table:
    ASSETS = {
        row["path"]: Asset(row["sha256"], row["urls"].split(), row["licence"], row["credit"])
        for row in csv.DictReader(_table, delimiter="\t")
    }
