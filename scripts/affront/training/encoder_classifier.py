"""The fine-tuning recipe of joint and compact: mean pooling, one head for each task."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from affront.models.base import Examples, Job
from affront.models.passages import Levels

if TYPE_CHECKING:
    from affront.training.neural.encoder import Encoder

MAX_LENGTH = 512  # a passage never has more tokens than this, so none is cut short
TRAINING_LENGTH = 128


@dataclass
class EncoderLevels(Levels):
    epochs: int
    learning_rate: float
    layer_decay: float
    batch_size: int
    max_steps: int | None
    noise: float  # the share of training posts that get some
    lessons: bool
    frozen_share: float = 0.0
    layers: int | None = None

    pooling = "mean"

    def fine_tune(self, folder: Path, examples: Examples, job: Job, name: str) -> "Encoder":
        from affront.training.augmentation import Curriculum
        from affront.training.neural.finetuning import FineTuning

        curriculum = Curriculum(examples, job, self.classes, self.noise, self.lessons)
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
        epochs = [curriculum.epoch() for _ in range(self.epochs)]
        checkpoint = job.checkpoints and job.checkpoints / f"{name}.pt"
        encoder = recipe.run(folder, epochs, self.class_counts, job.seed, checkpoint)
        encoder.max_length = MAX_LENGTH
        return encoder
