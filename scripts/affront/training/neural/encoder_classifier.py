"""The fine-tuning recipe of joint and compact: one encoder for all heads."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from affront.models.base import Examples, Job
from affront.models.compact import MAX_LENGTH
from affront.models.manifest import Passages
from affront.training.augmentation import Augmenter
from affront.training.calibration import Calibrated
from affront.training.neural.encoder import Encoder
from affront.training.neural.finetuning import FineTuning

TRAINING_LENGTH = 128


@dataclass
class EncoderClassifier(Calibrated):
    epochs: int
    learning_rate: float
    layer_decay: float
    batch_size: int
    max_steps: int | None
    noise: float  # the share of training posts that get some
    lessons: bool  # whether it adds synthetic posts
    frozen_share: float = 0.0
    layers: int | None = None
    multiples: Mapping[str, float] = field(default_factory=dict)

    pooling = "mean"
    passages = Passages("tweet", 0.2, 1.0)

    def fine_tune(self, folder: Path, examples: Examples, job: Job, name: str) -> Encoder:
        augmenter = Augmenter(examples, job, self.heads, self.noise, self.lessons)
        recipe = FineTuning(
            self.learning_rate,
            self.batch_size,
            TRAINING_LENGTH,
            self.max_steps,
            pooling=self.pooling,
            layer_decay=self.layer_decay,
            head_boost=10,
            layers=self.layers,
            tune_words=False,
            frozen_share=self.frozen_share,
        )
        epochs = [augmenter.epoch() for _ in range(self.epochs)]
        checkpoint = job.checkpoints and job.checkpoints / f"{name}.pt"
        encoder = recipe.run(folder, epochs, self.class_counts, job.seed, checkpoint)
        encoder.max_length = MAX_LENGTH
        return encoder
