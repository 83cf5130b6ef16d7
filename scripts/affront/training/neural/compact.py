"""Making a compact model: a small encoder is fine-tuned, and exported in 8 bits."""

from pathlib import Path

from affront.models.base import Examples, Job
from affront.models.compact import NETWORK, TOKENIZER, Compact
from affront.training.calibration import Calibrated
from affront.training.neural.encoder import Encoder
from affront.training.neural.encoder_classifier import EncoderClassifier
from affront.training.neural.export import check_exportable, export


class Exported(Calibrated, Compact):
    f1_tolerance = 0.005  # a third of dev's margin of error

    def export(self, encoder: Encoder) -> None:
        self.network = export(encoder)
        self.start(self.network, encoder.tokenizer.backend_tokenizer)

    def save(self, folder: Path) -> None:
        super().save(folder)
        (folder / NETWORK).write_bytes(self.network)
        self.tokenizer.save(str(folder / TOKENIZER), pretty=False)


class TrainableCompact(EncoderClassifier, Exported):
    pooling = "early"

    def learn(self, examples: Examples, job: Job) -> None:
        folder = job.files["encoders"][0]
        check_exportable(folder)
        self.export(self.fine_tune(folder, examples, job, "encoder"))
