"""Every download: its pinned URLs, sha256 and licence (assets.tsv)."""

import csv
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).parents[1]
FASTTEXT = "vectors/crawl-300d-2M.vec.zip"
# Its publisher gives no checksum; the size, and the archive's own CRC, stand in for one.
SIZES = {FASTTEXT: 1_523_785_255}

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
MINILM_12 = "sentence-transformers/all-MiniLM-L12-v2"
MULTILINGUAL_MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
BERT = "google-bert/bert-base-uncased"
ROBERTA = "FacebookAI/roberta-base"
TOXIC_BERT = "unitary/toxic-bert"
XLM_ROBERTA = "FacebookAI/xlm-roberta-base"
REVISIONS = {
    MINILM: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    MINILM_12: "a50ef00143b4d5391434df20ae11632588ac25be",
    MULTILINGUAL_MINILM: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    BERT: "86b5e0934494bd15c9632b12f734a8a67f723594",
    ROBERTA: "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    TOXIC_BERT: "4d6c22e74ba2fdd26bc4f7238f50766b045a0d94",
    XLM_ROBERTA: "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
}
MODEL_TERMS = dict.fromkeys((MINILM, MINILM_12, MULTILINGUAL_MINILM, BERT), "Apache-2.0") | {
    ROBERTA: "MIT",
    XLM_ROBERTA: "MIT",
    TOXIC_BERT: "Apache-2.0; it is bert-base-uncased, tuned on Jigsaw's 2018 corpus",
}


@dataclass(frozen=True)
class Source:
    """Files that are read together, in the order that their reader takes them."""

    paths: tuple[str, ...]  # rows of assets.tsv
    sample: str | None = None  # a pattern for the demo's stand-ins, which have the same format

    @property
    def samples(self) -> list[Path]:
        return sorted((PACKAGE / "demo").glob(self.sample)) if self.sample else []


@dataclass(frozen=True)
class Asset:
    sha256: str
    urls: list[str]
    licence: str
    credit: str


def read_assets(path: Path) -> dict[str, Asset]:
    with path.open(encoding="utf-8") as table:
        return {
            row["path"]: Asset(row["sha256"], row["urls"].split(), row["licence"], row["credit"])
            for row in csv.DictReader(table, delimiter="\t")
        }


ASSETS = read_assets(Path(__file__).with_name("assets.tsv"))


def download_settings(path: str) -> dict[str, Any]:
    """The arguments of `fetch_file`."""
    asset = ASSETS[path]
    return {"name": path, "urls": asset.urls, "checksum": asset.sha256, "size": SIZES.get(path)}
