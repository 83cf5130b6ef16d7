"""A Hugging Face encoder that turns each text into one vector, with a linear head on top."""

import logging
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
import transformers
from safetensors.torch import load_file, save_file
from torch.utils.hooks import RemovableHandle

from affront.errors import AffrontError
from affront.files import read_json, write_json
from affront.training.neural.device import (
    FP16_OVERFLOW,
    best_device,
    half_precision,
    mixed_precision,
)

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()

log = logging.getLogger(__name__)

BERT_LAYOUT = ("bert", "roberta", "xlm-roberta")  # model types whose parts have the same names
NO_CODE: dict[str, Any] = {"trust_remote_code": False}  # a folder's config can name code to run
# On a GPU, transformers would otherwise fetch unpinned kernels from the Hub, and run them.
NO_HUB_KERNELS: dict[str, Any] = {"use_kernels": False}
ONLY_IDS: dict[str, Any] = {"return_attention_mask": False, "return_token_type_ids": False}
LENGTH_STEP = 4
TOKENIZED_TOGETHER = 2000  # beside its ids, the tokenizer holds several times as much for each text
TOKENS_PER_BATCH = {"cpu": 384, "mps": 2048, "cuda": 8192}


class Encoder(torch.nn.Module):
    """`pooling` is "mean" over the tokens, or "first": BERT's own use of its first token. "early"
    is the mean right after the last attention, so that the rest of that layer sees one vector.

    With `layers`, only so many are kept, from the bottom.
    """

    def __init__(
        self,
        folder: Path,
        pooling: str,
        max_length: int,
        outputs: int = 0,
        layers: int | None = None,
    ) -> None:
        super().__init__()
        self.device = best_device()
        self.pooling, self.max_length, self.outputs = pooling, max_length, outputs
        try:
            self.load_body(folder, layers)
        except ValueError as error:
            raise AffrontError(f"cannot use the encoder in {folder}: {error}") from error
        self.head: torch.nn.Module = torch.nn.Identity()
        if outputs:
            linear = torch.nn.Linear(self.body.config.hidden_size, outputs)
            torch.nn.init.normal_(linear.weight, std=0.02)
            torch.nn.init.zeros_(linear.bias)
            self.head = torch.nn.Sequential(torch.nn.Dropout(0.1), linear)
        self.to(self.device).eval()

    def load_body(self, folder: Path, layers: int | None) -> None:
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **NO_CODE)
        # On a CPU the fused attention has no dropout, and falls back to a slow path in fp32.
        attention = "eager" if self.device.type == "cpu" else None
        config = transformers.AutoConfig.from_pretrained(folder, **NO_CODE)
        if layers:
            config.num_hidden_layers = min(layers, config.num_hidden_layers)
        self.body = transformers.AutoModel.from_pretrained(
            folder,
            config=config,
            dtype=torch.float32,
            attn_implementation=attention,
            **NO_CODE,
            **NO_HUB_KERNELS,
        )

    def tokenize(self, texts: Sequence[str]) -> list[list[int]]:
        posts = []
        for start in range(0, len(texts), TOKENIZED_TOGETHER):
            some = list(texts[start : start + TOKENIZED_TOGETHER])
            encoded = self.tokenizer(some, truncation=True, max_length=self.max_length, **ONLY_IDS)
            posts += [ids or [self.tokenizer.unk_token_id] for ids in encoded["input_ids"]]
        return posts

    def forward(self, posts: Sequence[list[int]], width: int = 0) -> torch.Tensor:
        lengths = np.array([len(post) for post in posts])
        present = np.arange(width or lengths.max()) < lengths[:, None]
        padded = np.full(present.shape, self.tokenizer.pad_token_id or 0)
        padded[present] = np.concatenate(posts)
        ids, mask = (
            torch.from_numpy(x).to(self.device, non_blocking=True) for x in (padded, present)
        )
        pooled = self.pooled(ids, mask)
        with mixed_precision(self.device, enabled=False):
            return self.head(pooled.float())

    def pooled(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        def mean(states: torch.Tensor) -> torch.Tensor:
            return (states * mask[..., None]).sum(1, keepdim=True) / mask.sum(1)[:, None, None]

        if self.pooling == "early":
            with self.narrowed(mean):
                return self.body(input_ids=ids, attention_mask=mask).last_hidden_state[:, 0]
        states = self.body(input_ids=ids, attention_mask=mask)
        if self.pooling == "mean":
            return mean(states.last_hidden_state)[:, 0]
        return states.get("pooler_output", states.last_hidden_state[:, 0])

    def narrowed(self, keep: Callable[[torch.Tensor], torch.Tensor]) -> RemovableHandle:
        """Within this context, only what `keep` returns goes on from the last attention."""
        return self.body.encoder.layer[-1].attention.output.register_forward_pre_hook(
            lambda _, inputs: tuple(map(keep, inputs))
        )

    def infer(self, texts: Sequence[str]) -> np.ndarray:
        """The output for each text.

        Rounding in bf16 depends on a batch's shape. Here a text's own length fixes that shape, with
        copies filling any spare rows, so its batch mates cannot move its output.
        """
        posts = self.tokenize(texts)
        rows_by_width = defaultdict(list)
        for row, post in enumerate(posts):
            rounded_up = len(post) + -len(post) % LENGTH_STEP
            rows_by_width[min(rounded_up, self.max_length)].append(row)
        shape = len(posts), self.outputs or self.body.config.hidden_size
        results, done = torch.empty(shape, device=self.device), 0
        # A batch with no padding at all would get another attention kernel on a GPU.
        short_row = [] if self.device.type == "cpu" else [[self.tokenizer.pad_token_id or 0]]
        with torch.no_grad(), mixed_precision(self.device):
            for width, rows in rows_by_width.items():
                log.info(f"{done:,} of {len(posts):,} texts done")
                done += len(rows)
                height = max(1, TOKENS_PER_BATCH[self.device.type] // width - len(short_row))
                for start in range(0, len(rows), height):
                    batch = rows[start : start + height]
                    filled = batch + batch[:1] * (height - len(batch))
                    outputs = self([posts[row] for row in filled] + short_row, width)
                    results[batch] = outputs[: len(batch)]
        if half_precision(self.device) == torch.float16 and not results.isfinite().all():
            raise AffrontError(FP16_OVERFLOW)
        return results.cpu().numpy()

    def save(self, folder: Path) -> None:
        self.body.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)
        save_file(self.head.state_dict(), folder / "head.safetensors")
        shape = {"pooling": self.pooling, "max_length": self.max_length, "outputs": self.outputs}
        write_json(folder / "head.json", shape)

    @classmethod
    def load(cls, folder: Path) -> Self:
        encoder = cls(folder, **read_json(folder / "head.json"))
        encoder.head.load_state_dict(load_file(folder / "head.safetensors"))
        return encoder
