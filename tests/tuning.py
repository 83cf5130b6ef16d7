"""Quick fine-tunes on a task that any encoder can learn: whether a post says "you"."""

import numpy as np
import pytest
import torch

from affront.corpora.olid import OLID
from affront.training.neural import trainer
from affront.training.neural.finetuning import FineTuning

TEXTS = list(OLID.read(OLID.source.samples)["text"])[:203]  # so the last batch is short
HAS_YOU = np.array(["you" in text.lower().split() for text in TEXTS])
TARGETS = np.eye(2, dtype=np.float32)[HAS_YOU.astype(int)]


def tune(folder, pooling="first", epochs=3, checkpoint=None, texts=TEXTS, **settings):
    recipe = FineTuning(0.002, 16, pooling=pooling, **settings)
    return recipe.run(folder, [(texts, TARGETS)] * epochs, [2], 1, checkpoint)


def weights(network):
    return torch.cat([parameter.detach().ravel() for parameter in network.parameters()])


def accuracy(network):
    return (network.infer(TEXTS).argmax(1) == HAS_YOU).mean()


def stopped_and_resumed(folder, scratch, **settings):
    save, steps, checkpoint = trainer.Trainer.save, [], scratch / "encoder.pt"

    def stop_once(self):
        steps.append(self.step)
        if self.step == 17:
            save(self)
            raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(trainer, "CHECKPOINT_SECONDS", 0)
        patch.setattr(trainer.Trainer, "save", stop_once)
        with pytest.raises(KeyboardInterrupt):
            tune(folder, checkpoint=checkpoint, **settings)
        resumed = tune(folder, checkpoint=checkpoint, **settings)
    assert len(steps) == len(set(steps))  # it did not start again
    return resumed
