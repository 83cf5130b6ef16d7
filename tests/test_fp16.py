"""fp16 with loss scaling, for GPUs without bf16. With no GPU, the CPU is made to use it."""

from functools import partial

import numpy as np
import pytest
import torch
import transformers

from affront import AffrontError
from affront.training.neural import device, shortcuts, trainer
from affront.training.neural import encoder as encoder_module
from affront.training.neural.encoder import Encoder
from tuning import TEXTS, accuracy, stopped_and_resumed, tune, weights


@pytest.fixture(autouse=True)
def as_on_a_gpu_without_bf16(monkeypatch):
    choose = device.half_precision
    monkeypatch.setattr(device, "has_native_bf16", lambda _: False)
    for module in device, encoder_module, shortcuts, trainer:
        monkeypatch.setattr(module, "half_precision", lambda _: choose(torch.device("cuda")))


def test_it_learns_what_fp32_does(encoder, monkeypatch):
    in_fp16, start = tune(encoder, epochs=8), weights(tune(encoder, max_steps=0))
    assert accuracy(in_fp16) > 0.95
    monkeypatch.setenv("AFFRONT_PRECISION", "fp32")
    exact = weights(tune(encoder, epochs=8))
    assert 0 < (weights(in_fp16) - exact).norm() < 0.1 * (exact - start).norm()


def test_a_checkpoint_keeps_the_scale_of_the_loss(encoder, tmp_path, monkeypatch):
    too_large = partial(torch.amp.GradScaler, init_scale=2.0**24)  # so it has to adapt
    monkeypatch.setattr(torch.amp, "GradScaler", too_large)
    assert torch.equal(weights(stopped_and_resumed(encoder, tmp_path)), weights(tune(encoder)))


def test_an_encoder_that_overflows_in_fp16_names_the_way_out(encoder, tmp_path, monkeypatch):
    body = transformers.AutoModel.from_config(transformers.AutoConfig.from_pretrained(encoder))
    body.encoder.layer[0].output.dense.bias.data[0] = 1e5
    body.save_pretrained(folder := tmp_path / "large")
    transformers.AutoTokenizer.from_pretrained(encoder).save_pretrained(folder)
    with pytest.raises(AffrontError, match="AFFRONT_PRECISION"):
        tune(folder)
    with pytest.raises(AffrontError, match="AFFRONT_PRECISION"):
        Encoder(folder, "mean", 64).infer(TEXTS)
    monkeypatch.setenv("AFFRONT_PRECISION", "fp32")
    assert np.isfinite(tune(folder).infer(TEXTS)).all()
