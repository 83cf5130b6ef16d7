"""UTFPR (Paetzold 2019): a character-to-word-to-post GRU. It is small, so it stays on the CPU."""

import logging
from collections import Counter
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file

from affront.allocation import keep_freed_memory
from affront.files import read_json, write_json
from affront.models.base import Examples, Job, Model, Posts, Predictions, one_hot, softmax
from affront.papers.utfpr.composer import Composer
from affront.training.neural.trainer import Trainer, grouped_batches

log = logging.getLogger(__name__)

WORD_LAYERS = ("characters.", "word_reader.")
PREDICTION_BATCH = 256
SORTED_TOGETHER = 50


@dataclass
class Gru(Model):
    character_size: int
    hidden_size: int
    layers: int
    dropout: float
    learning_rate: float
    batch_size: int
    epochs: int
    patience: int
    frozen: bool

    def build(self) -> None:
        keep_freed_memory()
        sizes = self.character_size, self.hidden_size, self.layers
        self.network = Composer(self.alphabet, len(self.labels), *sizes, self.dropout).eval()

    def fit(self, examples: Examples, job: Job) -> None:
        torch.manual_seed(job.seed)
        self.vocabulary = {word for post in examples.posts for word in post}
        if source := job.files.get("source"):
            self.reuse_word_layers(source[0])
        else:
            # Characters seen once stay out, so that the unknown character gets trained too.
            counts = Counter("".join(word for post in examples.posts for word in post))
            self.alphabet = "".join(sorted(c for c, count in counts.items() if count > 1))
            self.build()
        self.train(examples, job)

    def reuse_word_layers(self, source: Path) -> None:
        """Take the character-to-word layers as they are; only the rest is trained."""
        self.alphabet = read_json(source / "gru.json")["alphabet"]
        self.build()
        weights = load_file(source / "gru.safetensors")
        reused = {name: value for name, value in weights.items() if name.startswith(WORD_LAYERS)}
        self.network.load_state_dict(reused, strict=False)
        for name, parameter in self.network.named_parameters():
            parameter.requires_grad_(name not in reused)

    def train(self, examples: Examples, job: Job) -> None:
        assert job.validation, "the best epoch is chosen on validation posts"
        targets = torch.from_numpy(one_hot(examples.labels, self.labels))
        lengths = np.array([len(post) for post in examples.posts])
        optimiser = torch.optim.Adam(self.network.parameters(), self.learning_rate, fused=True)
        trainer = Trainer(
            self.network, optimiser, job.seed, job.checkpoints and job.checkpoints / "gru.pt"
        )

        def loss(rows: np.ndarray) -> torch.Tensor:
            logits = self.network([examples.posts[row] for row in rows])
            return torch.nn.functional.cross_entropy(logits, targets[rows])

        self.errors: list[float] = trainer.notes.setdefault("errors", [])
        for epoch in range(len(self.errors), self.epochs):
            rng = np.random.default_rng([job.seed, epoch])
            batches = grouped_batches(lengths, self.batch_size, SORTED_TOGETHER, rng)
            trainer.run(batches, loss, first_step=epoch * len(batches))
            wrong = self.predict(job.validation.posts).labels != job.validation.labels
            self.errors.append(float(wrong.mean()))
            log.info(f"epoch {epoch + 1}: dev error {self.errors[-1]:.4f}")
            epochs_since_best = epoch - int(np.argmin(self.errors))
            if epochs_since_best == 0:
                trainer.notes["best"] = deepcopy(self.network.state_dict())
            if epochs_since_best >= self.patience:
                break
        self.network.load_state_dict(trainer.notes["best"])

    @torch.no_grad()
    def predict(self, posts: Posts) -> Predictions:
        order = np.argsort([len(post) for post in posts], kind="stable")
        logits = np.empty((len(posts), len(self.labels)), np.float32)
        for start in range(0, len(order), PREDICTION_BATCH):
            rows = order[start : start + PREDICTION_BATCH]
            batch = [posts[row] for row in rows]
            logits[rows] = self.network(batch, self.vocabulary if self.frozen else None).numpy()
        return Predictions.from_probabilities(self.labels, softmax(logits))

    def save(self, folder: Path) -> None:
        save_file(self.network.state_dict(), folder / "gru.safetensors")
        words = {"alphabet": self.alphabet, "vocabulary": sorted(self.vocabulary)}
        write_json(folder / "gru.json", words | {"dev_errors": self.errors})

    def load(self, folder: Path) -> None:
        saved = read_json(folder / "gru.json")
        self.alphabet, self.vocabulary = saved["alphabet"], set(saved["vocabulary"])
        self.build()
        self.network.load_state_dict(load_file(folder / "gru.safetensors"))
