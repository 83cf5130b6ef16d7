"""The training contenders, each run as its own process, which prints its seconds for one post."""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

import numpy as np
import pandas as pd
import torch
from torch.optim.optimizer import register_optimizer_step_post_hook

from affront.corpora.assets import BERT, REVISIONS
from affront.corpora.download import snapshot
from affront.corpora.olid import OFFENCE, OFFENSIVE
from affront.models.base import Examples, Job
from affront.models.building import build
from affront.models.manifest import Recipe
from affront.papers.ltl_ude.systems import FINE_TUNED
from affront.papers.utfpr.systems import GRU
from affront.text.tokenizer import tokenize
from affront.training.neural.device import has_native_bf16

BATCH = FINE_TUNED.settings["batch_size"]


def fake_labels(count: int) -> np.ndarray:
    return np.array(OFFENCE.labels, dtype=object)[np.arange(count) % 2]


def our_bert(texts: list[str]) -> None:
    settings = {key: value for key, value in FINE_TUNED.settings.items() if key != "encoders"}
    model = build(Recipe("transformer", settings=settings | {"epochs": 2}), [OFFENCE])
    files = {"encoders": [snapshot(BERT, REVISIONS[BERT], BERT)]}
    model.fit(Examples(texts, {OFFENCE.name: fake_labels(len(texts))}), Job(files=files))


def hugging_face(texts: list[str], offensive: list[bool], epochs: int, tuned: bool) -> Any:
    import transformers

    tokenizer = transformers.AutoTokenizer.from_pretrained(BERT, revision=REVISIONS[BERT])
    model = transformers.AutoModelForSequenceClassification.from_pretrained(
        BERT, revision=REVISIONS[BERT]
    )
    rows = [
        {**tokenizer(text, truncation=True, max_length=128), "label": int(label)}
        for text, label in zip(texts, offensive, strict=True)
    ]
    on_gpu = torch.cuda.is_available()
    best: dict[str, Any] = {
        "bf16": has_native_bf16(torch.device("cuda" if on_gpu else "cpu")),
        "train_sampling_strategy": "group_by_length",
        "optim": "adamw_torch_fused",
    }
    arguments = transformers.TrainingArguments(
        mkdtemp(),
        per_device_train_batch_size=BATCH,
        num_train_epochs=epochs,
        learning_rate=2e-5,
        save_strategy="no",
        use_cpu=not on_gpu,
        disable_tqdm=True,
        **(best if tuned else {}),
    )
    return transformers.Trainer(model, arguments, train_dataset=rows, processing_class=tokenizer)


def their_bert(texts: list[str], tuned: bool) -> None:
    hugging_face(texts, list(fake_labels(len(texts)) == OFFENSIVE), 2, tuned).train()


def our_gru(texts: list[str]) -> None:
    posts = [tokenize(text) for text in texts]
    model = build(Recipe("gru", settings=GRU.settings | {"epochs": 2}), [OFFENCE])
    model.fit(
        Examples(posts, {OFFENCE.name: fake_labels(len(posts))}),
        Job(1, Examples(posts[:2], {OFFENCE.name: fake_labels(2)})),
    )


def plain_gru(texts: list[str]) -> None:
    """The same network, with every word of a random batch packed by PyTorch's own helper."""
    pack, size = torch.nn.utils.rnn.pack_sequence, GRU.settings["batch_size"]
    posts = [
        [torch.tensor([ord(c) % 256 for c in word]) for word in tokenize(text)] for text in texts
    ]
    characters, output = torch.nn.Embedding(256, 15), torch.nn.Linear(120, 2)
    words, post = (torch.nn.GRU(n, 60, 2, dropout=0.25, bidirectional=True) for n in (15, 120))
    optimiser = torch.optim.Adam(
        torch.nn.ModuleList([characters, words, post, output]).parameters()
    )
    for start in [*range(0, len(posts), size)] * 2:
        batch = posts[start : start + size]
        packed = pack([word for spellings in batch for word in spellings], enforce_sorted=False)
        vectors = torch.cat([*words(packed._replace(data=characters(packed.data)))[1][-2:]], 1)
        by_post = list(vectors.split([len(one) for one in batch]))
        _, states = post(pack(by_post, enforce_sorted=False))
        logits = output(torch.cat([*states[-2:]], 1))
        torch.nn.functional.cross_entropy(logits, torch.arange(len(batch)) % 2).backward()
        optimiser.step()
        optimiser.zero_grad()


def matrix_limit(texts: list[str]) -> float:
    """A post's time if BERT-base did nothing but its matrix products, at this machine's best."""
    from transformers import AutoTokenizer

    encoded = AutoTokenizer.from_pretrained(BERT, revision=REVISIONS[BERT])(texts)["input_ids"]
    dtype = torch.bfloat16 if has_native_bf16(torch.device("cpu")) else torch.float32
    left, right = torch.randn(1024, 768, dtype=dtype), torch.randn(768, 3072, dtype=dtype)
    laps = []
    for _ in range(100):
        started = time.perf_counter()
        left @ right
        laps.append(time.perf_counter() - started)
    # Twelve layers, each with three such matrices' worth of weights, used thrice in a step.
    return float(np.median(laps) / 1024 * 12 * 3 * 3 * np.mean([len(ids) for ids in encoded]))


TRAINERS: dict[str, Callable[[list[str]], None]] = {
    "bert": our_bert,
    "trainer": lambda texts: their_bert(texts, tuned=False),
    "trainer-tuned": lambda texts: their_bert(texts, tuned=True),
    "gru": our_gru,
    "plain-gru": plain_gru,
}


def main(name: str, file: str) -> None:
    """Two epochs are run and the second is timed, so that no one pays for warming up."""
    texts = list(pd.read_csv(Path(file))["text"])
    if name == "limit":
        print(matrix_limit(texts))
        return
    steps: list[float] = []
    register_optimizer_step_post_hook(lambda *_: steps.append(time.perf_counter()))
    TRAINERS[name](texts)
    print((steps[-1] - steps[len(steps) // 2 - 1]) / len(texts))


if __name__ == "__main__":
    main(*sys.argv[1:])
