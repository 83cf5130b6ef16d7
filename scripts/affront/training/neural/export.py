"""A tuned BERT as an ONNX graph with 8-bit weights, to be run one post at a time.

The graph is put together from ONNX Runtime's own attention operator. A traced one has five times
the nodes, which that runtime fails to fuse, and spends a third of its time on them.
"""

import logging
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
from onnx import TensorProto, helper, numpy_helper, save
from onnxruntime.quantization import QuantType, quantize_dynamic
from transformers import AutoConfig

from affront.errors import AffrontError
from affront.training.neural.encoder import BERT_LAYOUT, Encoder

RUNTIME = "com.microsoft"
OPSETS = [helper.make_opsetid("", 17), helper.make_opsetid(RUNTIME, 1)]

Value = str | torch.Tensor | np.ndarray  # a node's output, by name, or a constant


class Graph:
    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def name(self, value: Value) -> str:
        if isinstance(value, str):
            return value
        array = value.detach().cpu().numpy() if isinstance(value, torch.Tensor) else value
        self.constants.append(numpy_helper.from_array(array, f"c{len(self.constants)}"))
        return self.constants[-1].name

    def add(self, operator: str, *inputs: Value, out: str = "", **attributes: Any) -> str:
        out = out or f"n{len(self.nodes)}"
        names = [self.name(value) for value in inputs]
        self.nodes.append(helper.make_node(operator, names, [out], out, **attributes))
        return out

    def linear(self, states: str, layer: Any, out: str = "") -> str:
        return self.add("Add", self.add("MatMul", states, layer.weight.T), layer.bias, out=out)

    def normed_sum(self, first: str, second: str, norm: Any) -> str:
        total = self.add("Add", first, second)
        return self.add("LayerNormalization", total, norm.weight, norm.bias, epsilon=norm.eps)

    def embeddings(self, tables: Any) -> str:
        first = getattr(tables, "padding_idx", -1) + 1  # RoBERTa counts from after its padding
        places = tables.position_embeddings.weight[first:] + tables.token_type_embeddings.weight[0]
        length = self.add("Shape", "ids", start=1)
        words = self.add("Gather", tables.word_embeddings.weight, "ids")
        placed = self.add("Slice", places, np.array([0]), length)
        return self.normed_sum(words, placed, tables.LayerNorm)

    def layer(self, states: str, layer: Any, pools: bool) -> str:
        heads, merge = layer.attention.self, layer.attention.output
        parts = heads.query, heads.key, heads.value
        attended = self.add(
            "Attention",
            states,
            torch.cat([part.weight for part in parts]).T,
            torch.cat([part.bias for part in parts]),
            domain=RUNTIME,
            num_heads=heads.num_attention_heads,
        )
        if pools:
            attended, states = (self.add("ReduceMean", x, axes=[1]) for x in (attended, states))
        states = self.normed_sum(self.linear(attended, merge.dense), states, merge.LayerNorm)
        wide = self.add("Gelu", self.linear(states, layer.intermediate.dense), domain=RUNTIME)
        return self.normed_sum(
            self.linear(wide, layer.output.dense), states, layer.output.LayerNorm
        )


def check_exportable(folder: Path) -> None:
    config = AutoConfig.from_pretrained(folder)
    if config.model_type not in BERT_LAYOUT or config.hidden_act != "gelu":
        raise AffrontError(
            f"compact needs an encoder of type {', '.join(BERT_LAYOUT)} with GELU, such as a "
            f"MiniLM, and {folder} is a {config.model_type}; joint takes any"
        )


def export(encoder: Encoder) -> bytes:
    """The network from `ids` to `logits` and `pooled`. It pools early, and has no mask."""
    graph = Graph()
    states = graph.embeddings(encoder.body.embeddings)
    layers = encoder.body.encoder.layer
    for layer in layers:
        states = graph.layer(states, layer, pools=layer is layers[-1])
    pooled = graph.add("Flatten", states, out="pooled")
    graph.linear(pooled, encoder.head.get_submodule("1"), out="logits")

    ids = helper.make_tensor_value_info("ids", TensorProto.INT64, [1, "length"])
    outputs = [
        helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, None])
        for name in ("logits", "pooled")
    ]
    body = helper.make_graph(graph.nodes, "compact", [ids], outputs, graph.constants)
    with TemporaryDirectory() as scratch:
        full, small = Path(scratch, "full.onnx"), Path(scratch, "small.onnx")
        save(helper.make_model(body, opset_imports=OPSETS, ir_version=8), full)
        logging.disable(logging.WARNING)
        quantize_dynamic(
            full,
            small,
            per_channel=True,
            weight_type=QuantType.QInt8,
            extra_options={"DefaultTensorType": TensorProto.FLOAT},
        )
        logging.disable(logging.NOTSET)
        return small.read_bytes()
