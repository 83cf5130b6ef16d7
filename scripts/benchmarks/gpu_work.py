"""The contenders on a GPU, each run as its own process: gpu_work.py NAME FOLDER.

Nothing is downloaded. The model is BERT-base with random weights, and the posts are random words.
Each contender prints its seconds for one post.
"""

import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from torch.optim.optimizer import register_optimizer_step_post_hook

from affront.text.wordlists import ENGLISH_FILE, zipf_values
from affront.training.neural.device import half_precision
from affront.training.neural.encoder import NO_HUB_KERNELS, Encoder
from affront.training.neural.finetuning import FineTuning
from benchmarks.gpu import LAST_EPOCH, SCORED, TRAINED

# Percentiles of the length of OLID's training posts, in BERT's tokens. Their mean is 34.
LENGTHS = {0: 5, 10: 11, 20: 15, 30: 19, 40: 23, 50: 28, 60: 34, 70: 42, 80: 53, 90: 65}
LENGTHS |= {95: 73, 99: 105, 100: 173}
SPECIAL = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
EPOCHS, BATCH, RATE, MAX_LENGTH = 3, 32, 2e-5, 128
SCORING_BATCH = 512
CUDA = torch.device("cuda")


def vocabulary() -> list[str]:
    (english,) = zipf_values(ENGLISH_FILE).values()
    words = [word for word in english if word.isascii() and word.isalpha()]
    return words[: transformers.BertConfig().vocab_size - len(SPECIAL)]


def build_model(folder: Path) -> None:
    pieces = {piece: row for row, piece in enumerate(SPECIAL + vocabulary())}
    transformers.BertTokenizer(pieces).save_pretrained(folder)
    torch.manual_seed(0)
    transformers.BertModel(transformers.BertConfig()).save_pretrained(folder)


def random_posts(count: int) -> list[str]:
    """Each word is one token, and words follow Zipf's law."""
    rng, words = np.random.default_rng(0), np.array(vocabulary(), dtype=object)
    lengths = np.interp(rng.uniform(0, 100, count), list(LENGTHS), list(LENGTHS.values()))
    ends = np.cumsum(lengths.round().astype(int) - 2)  # less [CLS] and [SEP]
    weights = 1 / np.arange(1, len(words) + 1)
    drawn = rng.choice(words, ends[-1], p=weights / weights.sum())
    return [" ".join(post) for post in np.split(drawn, ends[:-1])]


def their_model(folder: Path, dtype: torch.dtype | None) -> Any:
    torch.backends.cuda.enable_cudnn_sdp(False)  # it makes a plan for each shape of batch
    return transformers.AutoModelForSequenceClassification.from_pretrained(
        folder, dtype=dtype, **NO_HUB_KERNELS
    ).to(CUDA)


def our_training(folder: Path, texts: list[str]) -> None:
    targets = np.eye(2, dtype=np.float32)[np.arange(len(texts)) % 2]
    FineTuning(RATE, BATCH, MAX_LENGTH).run(folder, [(texts, targets)] * EPOCHS, [2], 1, None)


def their_training(folder: Path, texts: list[str], **options: Any) -> None:
    """The Trainer with its options for speed."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    encoded = tokenizer(texts, truncation=True, max_length=MAX_LENGTH)["input_ids"]
    arguments = transformers.TrainingArguments(
        str(folder / "trainer"),
        per_device_train_batch_size=BATCH,
        num_train_epochs=EPOCHS,
        learning_rate=RATE,
        save_strategy="no",
        disable_tqdm=True,
        bf16=half_precision(CUDA) == torch.bfloat16,
        fp16=half_precision(CUDA) == torch.float16,
        optim="adamw_torch_fused",
        train_sampling_strategy="group_by_length",
        logging_nan_inf_filter=False,  # it waits for the GPU at each step
        dataloader_num_workers=2,
        dataloader_persistent_workers=True,
        **options,
    )
    transformers.Trainer(
        their_model(folder, torch.float32),
        arguments,
        transformers.DataCollatorWithPadding(tokenizer, pad_to_multiple_of=8),
        train_dataset=[{"input_ids": ids, "label": row % 2} for row, ids in enumerate(encoded)],
    ).train()


def our_scoring(folder: Path) -> Callable[[list[str]], Any]:
    return Encoder(folder, "first", MAX_LENGTH, outputs=2).infer


def their_scoring(folder: Path) -> Callable[[list[str]], Any]:
    """A plain loop over posts sorted by length, with the weights themselves in 16 bits."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    model = their_model(folder, half_precision(CUDA))

    @torch.inference_mode()
    def predict(texts: list[str]) -> torch.Tensor:
        encoded = tokenizer(texts, truncation=True, max_length=MAX_LENGTH)["input_ids"]
        encoded.sort(key=len)
        logits = []
        for start in range(0, len(encoded), SCORING_BATCH):
            some = {"input_ids": encoded[start : start + SCORING_BATCH]}
            batch = tokenizer.pad(some, return_tensors="np")
            inputs = {name: torch.from_numpy(array).to(CUDA) for name, array in batch.items()}
            logits.append(model(**inputs).logits)
        return torch.cat(logits).cpu()

    return predict


def trainer_scoring(folder: Path) -> Callable[[list[str]], Any]:
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    model = their_model(folder, half_precision(CUDA))
    arguments = transformers.TrainingArguments(
        str(folder / "trainer"),
        per_device_eval_batch_size=SCORING_BATCH,
        disable_tqdm=True,
        dataloader_num_workers=2,
    )
    trainer = transformers.Trainer(model, arguments, processing_class=tokenizer)

    def predict(texts: list[str]) -> Any:
        encoded = tokenizer(texts, truncation=True, max_length=MAX_LENGTH)["input_ids"]
        rows: Any = [{"input_ids": ids} for ids in sorted(encoded, key=len)]
        return trainer.predict(rows)

    return predict


TRAINERS: dict[str, Callable[[Path, list[str]], None]] = {
    "train": our_training,
    "trainer": their_training,
    "trainer-compiled": partial(their_training, torch_compile=True),
}
SCORERS = {"score": our_scoring, "loop": their_scoring, "trainer-predict": trainer_scoring}


def now() -> float:
    torch.cuda.synchronize()
    return time.perf_counter()


def time_training(name: str, folder: Path) -> float:
    """From the model's folder to the tuned model. The last epoch's own pace is added to a file."""
    texts, steps_in_epoch = random_posts(TRAINED), -(-TRAINED // BATCH)
    steps, epoch_ends = 0, []

    def count_step(*_: Any) -> None:
        nonlocal steps
        steps += 1
        if steps % steps_in_epoch == 0:
            epoch_ends.append(now())

    register_optimizer_step_post_hook(count_step)
    started = now()
    TRAINERS[name](folder, texts)
    seconds = now() - started
    with (folder / LAST_EPOCH.format(name)).open("a") as laps:
        print((epoch_ends[-1] - epoch_ends[-2]) / TRAINED, file=laps)
    return seconds / (EPOCHS * TRAINED)


def time_scoring(name: str, folder: Path) -> float:
    """From texts to logits, with the model loaded."""
    texts, predict = random_posts(SCORED), SCORERS[name](folder)
    predict(texts[:2])
    started = now()
    predict(texts)
    return (now() - started) / SCORED


def main(name: str, folder: str) -> None:
    if name == "build":
        build_model(Path(folder))
    else:
        print((time_training if name in TRAINERS else time_scoring)(name, Path(folder)))


if __name__ == "__main__":
    main(*sys.argv[1:])
