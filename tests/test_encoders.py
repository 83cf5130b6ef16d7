"""What is done to an encoder for speed leaves its results as they were."""

import numpy as np
import pytest
import torch

from affront import AffrontError
from affront.models.compact import open_session
from affront.training.neural.device import mixed_precision
from affront.training.neural.encoder import Encoder
from affront.training.neural.export import check_exportable, export
from affront.training.neural.finetuning import FineTuning
from affront.training.neural.shortcuts import shortcuts
from architectures import rebuilt

POSTS = ["you are a fool", "thanks for the help with the garden, it looks lovely"]


@pytest.fixture(params=["bert", "roberta"])
def folder(request, encoder, tmp_path):
    return rebuilt(encoder, tmp_path, request.param)


def test_the_exported_network_agrees_with_pytorch(folder):
    network = Encoder(folder, "early", 64, outputs=3, layers=3)
    assert len(network.body.encoder.layer) == 3
    session = open_session(export(network))
    for ids in network.tokenize(POSTS):
        logits, pooled = session.run(["logits", "pooled"], {"ids": np.array([ids])})
        with torch.no_grad():
            row = torch.tensor([ids], device=network.device)
            assert pooled == pytest.approx(network.pooled(row, row >= 0).cpu().numpy(), abs=0.15)
            assert logits == pytest.approx(network([ids]).cpu().numpy(), abs=0.02)


def test_an_encoder_that_cannot_be_exported_is_refused(encoder, tmp_path):
    with pytest.raises(AffrontError, match="is a distilbert"):
        check_exportable(rebuilt(encoder, tmp_path, "distilbert"))


def test_an_encoder_asks_the_hub_for_no_kernels(encoder):
    assert not Encoder(encoder, "mean", 64).train().body.use_kernels


def test_a_precision_can_be_forced_and_must_be_known(encoder, monkeypatch):
    network = Encoder(encoder, "mean", 64)
    monkeypatch.setenv("AFFRONT_PRECISION", "fp32")
    with torch.no_grad():
        exact = network(network.tokenize(POSTS)).cpu().numpy()
    assert network.infer(POSTS) == pytest.approx(exact, abs=1e-5)
    monkeypatch.setenv("AFFRONT_PRECISION", "fp8")
    with pytest.raises(AffrontError, match="AFFRONT_PRECISION"):
        network.infer(POSTS)


def test_the_shortcuts_keep_the_gradients(folder):
    network = Encoder(folder, "first", 64, outputs=2)

    def gradients():
        with mixed_precision(network.device):
            loss = network(network.tokenize(POSTS))[:, 0].sum()
        parts = torch.autograd.grad(loss, list(network.body.encoder.parameters()))
        return torch.cat([part.ravel() for part in parts])

    plain = gradients()
    with shortcuts(network):
        assert (gradients() - plain).norm() < 0.05 * plain.norm()
    assert torch.equal(gradients(), plain)


def test_only_the_layers_above_the_frozen_share_learn(folder):
    before = Encoder(folder, "mean", 64).body.state_dict()
    epoch = POSTS, np.eye(2, dtype=np.float32)
    recipe = FineTuning(0.01, pooling="mean", frozen_share=0.5)
    after = recipe.run(folder, [epoch], [2], 1, None).body.state_dict()
    changed = {name for name in before if not torch.equal(before[name], after[name])}
    assert {".".join(name.split(".")[:3]) for name in changed} == {
        "encoder.layer.2",
        "encoder.layer.3",
    }
