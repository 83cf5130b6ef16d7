"""Exporting a tuned encoder to ONNX with 8-bit weights, to be run one post at a time."""

import logging
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic

from affront.neural.encoder import Encoder


class OnePost(torch.nn.Module):
    """With one post there is no padding, so no mask."""

    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.body, self.head = encoder.body.cpu(), encoder.head.cpu()

    def forward(self, ids: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        pooled = self.body(input_ids=ids).last_hidden_state.mean(1)
        return self.head(pooled), pooled


def export(encoder: Encoder) -> bytes:
    with TemporaryDirectory() as scratch, warnings.catch_warnings(action="ignore"):
        full, small = Path(scratch, "full.onnx"), Path(scratch, "small.onnx")
        logging.disable(logging.WARNING)
        torch.onnx.export(
            OnePost(encoder).eval(),
            (torch.ones((1, 8), dtype=torch.long),),
            full,
            input_names=["ids"],
            output_names=["logits", "pooled"],
            dynamic_axes={"ids": {1: "length"}},
            dynamo=False,
        )
        quantize_dynamic(full, small, per_channel=True, weight_type=QuantType.QInt8)
        logging.disable(logging.NOTSET)
        return small.read_bytes()
