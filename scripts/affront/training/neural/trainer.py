"""The training loop: seeded step by step, so that a killed job resumes to the very same result."""

import logging
import os
import time
import zipfile
from collections.abc import Callable, Sequence
from datetime import timedelta
from pathlib import Path
from typing import Any

import numpy as np
import torch

from affront.errors import AffrontError
from affront.files import atomic
from affront.training.neural.device import FP16_OVERFLOW, half_precision

log = logging.getLogger(__name__)

MAX_GRADIENT_NORM = 1.0
REPORT_SECONDS = 30
CHECKPOINT_SECONDS = float(os.environ.get("AFFRONT_CHECKPOINT_SECONDS", 150))


def grouped_batches(
    lengths: np.ndarray, size: int, sorted_together: int, rng: np.random.Generator
) -> list[np.ndarray]:
    """One epoch's batches of row numbers, each of similar lengths, in random order.

    The more batches are sorted together, the less padding there is, and the less a post's batch
    mates vary in length.
    """
    order = rng.permutation(len(lengths))
    batches = []
    for start in range(0, len(order), size * sorted_together):
        rows = order[start : start + size * sorted_together]
        rows = rows[np.argsort(lengths[rows], kind="stable")]
        batches += [rows[first : first + size] for first in range(0, len(rows), size)]
    return [batches[index] for index in rng.permutation(len(batches))]


class Trainer:
    """Takes optimiser steps, and carries on from its checkpoint if there is one."""

    def __init__(
        self,
        network: torch.nn.Module,
        optimiser: torch.optim.Optimizer,
        seed: int,
        checkpoint: Path | None,
        schedule: Callable[[int], float] = lambda step: 1.0,
    ) -> None:
        self.network, self.optimiser, self.schedule = network, optimiser, schedule
        self.seed, self.checkpoint = seed, checkpoint
        self.peak_rates = [group["lr"] for group in optimiser.param_groups]
        # Small gradients vanish in fp16 unless the loss is scaled up. Otherwise this does nothing.
        device = next(network.parameters()).device
        in_fp16 = half_precision(device) == torch.float16
        self.scaler = torch.amp.GradScaler(device.type, enabled=in_fp16)
        self.step = 0
        self.notes: dict[str, Any] = {}  # whatever else the caller needs after a kill
        self.saved_at = time.monotonic()
        if checkpoint and checkpoint.exists():
            self.resume(checkpoint)

    def run(
        self, batches: Sequence[np.ndarray], loss: Callable[[np.ndarray], Any], first_step: int = 0
    ) -> None:
        """Train on the batches, numbered from `first_step`, that are not yet done."""
        self.network.train()
        remaining = batches[self.step - first_step :]
        started = reported = time.monotonic()
        posts = 0
        for done, rows in enumerate(remaining, 1):
            torch.manual_seed(self.seed << 32 | self.step)
            value = loss(rows)
            self.scaler.scale(value).backward()
            self.update()
            posts += len(rows)
            now = time.monotonic()
            if now - reported > REPORT_SECONDS or done == len(remaining):
                if self.scaler.get_scale() < 1:  # it is halved at each step that overflows
                    raise AffrontError(FP16_OVERFLOW)
                reported = now
                left = timedelta(seconds=round((now - started) / done * (len(remaining) - done)))
                log.info(
                    f"step {self.step}/{first_step + len(batches)}, loss {value.item():.3f}, "
                    f"{posts / (now - started):.1f} posts/s, {left} left"
                )
            if now - self.saved_at > CHECKPOINT_SECONDS:
                self.save()
        self.network.eval()

    def update(self) -> None:
        for group, peak in zip(self.optimiser.param_groups, self.peak_rates, strict=True):
            group["lr"] = peak * self.schedule(self.step)
        self.scaler.unscale_(self.optimiser)
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), MAX_GRADIENT_NORM)
        self.scaler.step(self.optimiser)
        self.scaler.update()
        self.optimiser.zero_grad()
        self.step += 1

    def save(self) -> None:
        if self.checkpoint:
            notes = self.notes | {"scaler": self.scaler.state_dict()}
            state = self.step, notes, self.network.state_dict(), self.optimiser.state_dict()
            with atomic(self.checkpoint) as draft, draft.open("wb") as file:
                try:
                    torch.save(state, file)
                except RuntimeError as error:  # on a full disk, it hides the cause behind its own
                    raise error.__context__ or error from None
        self.saved_at = time.monotonic()

    def resume(self, checkpoint: Path) -> None:
        if not is_intact(checkpoint):
            log.warning("the checkpoint is damaged; starting again")
            return
        self.step, self.notes, weights, moments = torch.load(checkpoint, "cpu", weights_only=True)
        self.network.load_state_dict(weights)
        self.optimiser.load_state_dict(moments)
        if scaler := self.notes.pop("scaler", None):
            self.scaler.load_state_dict(scaler)
        log.info(f"resuming at step {self.step}")


def is_intact(checkpoint: Path) -> bool:
    try:
        with zipfile.ZipFile(checkpoint) as archive:
            return archive.testzip() is None  # torch.load does not check the CRCs
    except zipfile.BadZipFile:
        return False
