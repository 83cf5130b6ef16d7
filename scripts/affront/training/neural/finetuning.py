"""Fine-tuning an encoder on hard or soft targets, for one head or several at once."""

import re
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch

from affront.training.neural.device import mixed_precision
from affront.training.neural.dropout import SlicedDropout
from affront.training.neural.encoder import Encoder
from affront.training.neural.shortcuts import shortcuts
from affront.training.neural.trainer import Trainer, grouped_batches

WARM_UP_SHARE = 0.1
WEIGHT_DECAY = 0.01
SORTED_TOGETHER = 500

Epoch = tuple[Sequence[str], np.ndarray]  # texts, and their targets with the heads side by side


@dataclass
class FineTuning:
    learning_rate: float
    batch_size: int = 32
    max_length: int = 128
    max_steps: int | None = None
    pooling: str = "first"
    layer_decay: float = 1.0  # each layer learns at this share of the rate of the one above
    head_boost: float = 1.0
    layers: int | None = None
    tune_words: bool = True
    frozen_share: float = 0.0  # of the layers, from the bottom: they need no backward pass

    def run(
        self,
        folder: Path,
        epochs: Sequence[Epoch],
        class_counts: Sequence[int],
        seed: int,
        checkpoint: Path | None,
    ) -> Encoder:
        torch.manual_seed(seed)
        encoder = Encoder(folder, self.pooling, self.max_length, sum(class_counts), self.layers)
        return self.tune(encoder, epochs, class_counts, seed, checkpoint)

    def tune(
        self,
        encoder: Encoder,
        epochs: Sequence[Epoch],
        class_counts: Sequence[int],
        seed: int,
        checkpoint: Path | None,
    ) -> Encoder:
        encoder.body.get_input_embeddings().requires_grad_(self.tune_words)

        rng = np.random.default_rng(seed)
        posts: list[list[int]] = []
        batches = []
        for texts, _ in epochs:
            ids = encoder.tokenize(texts)
            lengths = np.array([len(post) for post in ids])
            grouped = grouped_batches(lengths, self.batch_size, SORTED_TOGETHER, rng)
            batches += [rows + len(posts) for rows in grouped]
            posts += ids
        batches = batches[: self.max_steps]
        targets = torch.from_numpy(np.concatenate([epoch[1] for epoch in epochs]))
        dropout = SlicedDropout if encoder.device.type == "cpu" else nullcontext

        def loss(rows: np.ndarray) -> torch.Tensor:
            with mixed_precision(encoder.device), dropout():
                logits = encoder([posts[row] for row in rows])
            logs = torch.cat(
                [head.log_softmax(1) for head in logits.split(list(class_counts), 1)], 1
            )
            return (
                -(logs * targets[rows].to(encoder.device, non_blocking=True)).sum()
                / self.batch_size
            )

        def schedule(step: int) -> float:
            progress = (step + 0.5) / len(batches)
            return min(progress / WARM_UP_SHARE, (1 - progress) / (1 - WARM_UP_SHARE))

        optimiser = torch.optim.AdamW(self.parameter_groups(encoder), eps=1e-6, fused=True)
        with shortcuts(encoder):
            Trainer(encoder, optimiser, seed, checkpoint, schedule).run(batches, loss)
        return encoder

    def parameter_groups(self, encoder: Encoder) -> list[dict[str, Any]]:
        layers = encoder.body.config.num_hidden_layers
        groups: dict[tuple[float, float], list[torch.Tensor]] = {}
        for name, parameter in encoder.named_parameters():
            if layer := re.search(r"\.layers?\.(\d+)\.", name):
                height = int(layer[1]) + 1
            else:
                height = 0 if re.search("embed|relative_attention", name) else layers
            if self.frozen_share and height <= self.frozen_share * layers:
                parameter.requires_grad_(False)
            factor = self.layer_decay ** (layers - height)
            if name.startswith("head."):
                factor = self.head_boost
            decay = WEIGHT_DECAY if parameter.ndim > 1 else 0.0
            groups.setdefault((self.learning_rate * factor, decay), []).append(parameter)
        return [
            {"params": parameters, "lr": rate, "weight_decay": decay}
            for (rate, decay), parameters in groups.items()
        ]
