"""The scoring contenders, each run as its own process: scoring_work.py NAME FILE."""

import csv
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import quantiles
from typing import Any

from affront.corpora.assets import REVISIONS, TOXIC_BERT

BATCH = 32


def toxic_bert_scores(tuned: bool) -> tuple[Callable[[Any], Any], Any]:
    """What scores one batch, and its tokenizer."""
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    from affront.allocation import keep_freed_memory
    from affront.training.neural.device import has_native_bf16

    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    dtype = torch.bfloat16 if tuned and has_native_bf16(device) else torch.float32
    if tuned:
        keep_freed_memory()
    revision = REVISIONS[TOXIC_BERT]
    tokenizer = AutoTokenizer.from_pretrained(TOXIC_BERT, revision=revision)
    model = AutoModelForSequenceClassification.from_pretrained(
        TOXIC_BERT, revision=revision, dtype=dtype
    ).to(device)

    @torch.inference_mode()
    def scores(texts: str | list[str]) -> Any:
        batch = tokenizer(texts, padding=True, truncation=True, return_tensors="pt")
        return model(**batch.to(device)).logits.sigmoid().cpu()

    return scores, tokenizer


def toxic_bert(tuned: bool = False) -> Callable[[list[str]], Any]:
    scores, tokenizer = toxic_bert_scores(tuned)

    def predict(texts: list[str]) -> None:
        if tuned:
            texts = sorted(texts, key=lambda text: len(tokenizer.tokenize(text)))
        for start in range(0, len(texts), BATCH):
            scores(texts[start : start + BATCH])

    return predict


def compact() -> Callable[[list[str]], Any]:
    from affront import Scorer

    return Scorer.load().predict


def tokenizer(ours: bool) -> Callable[[list[str]], Any]:
    if ours:
        from affront.text.tokenizer import tokenize
    else:
        from nltk.tokenize import TweetTokenizer

        tokenize = TweetTokenizer(preserve_case=False).tokenize
    return lambda texts: list(map(tokenize, texts))


def profanity_check(path: Path) -> None:
    """The same job as ours: read the file, score it, and write it out again."""
    import pandas as pd
    from profanity_check import predict_prob

    table = pd.read_csv(path, dtype=str, na_filter=False)
    table.assign(score=predict_prob(table["text"])).to_csv(path.with_name("peer.csv"), index=False)


LOADERS: dict[str, Callable[[], Callable[[list[str]], Any]]] = {
    "toxic-bert": toxic_bert,
    "toxic-bert-tuned": lambda: toxic_bert(tuned=True),
    "compact": compact,
    "tokenizer": lambda: tokenizer(ours=True),
    "nltk": lambda: tokenizer(ours=False),
}


def seconds(predict: Callable[[list[str]], Any], texts: list[str]) -> float:
    started = time.perf_counter()
    predict(texts)
    return time.perf_counter() - started


def main(name: str, mode: str, file: str) -> None:
    """`mode` is load, all, or a percentile of the time that one post takes."""
    if name == "profanity-check":
        profanity_check(Path(file))
        return
    predict = LOADERS[name]()
    if mode == "load":
        return
    with Path(file).open(encoding="utf-8", newline="") as posts:
        texts = [row["text"] for row in csv.DictReader(posts)]
    predict(["Warming up 🙂", "Das wärmt auch die Spracherkennung"])
    if mode == "all":
        print(seconds(predict, texts))
    else:
        print(quantiles([seconds(predict, [text]) for text in texts], n=100)[int(mode) - 1])


if __name__ == "__main__":
    main(*sys.argv[1:])
