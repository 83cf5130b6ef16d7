"""Work that fine-tuning can leave out, as hooks on an otherwise unchanged Hugging Face model."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import torch

from affront.training.neural.device import half_precision
from affront.training.neural.encoder import BERT_LAYOUT, Encoder


@contextmanager
def shortcuts(encoder: Encoder) -> Iterator[None]:
    body = encoder.body
    with ExitStack() as hooks:
        in_bf16 = half_precision(encoder.device) == torch.bfloat16
        on_cpu_in_bf16 = encoder.device.type == "cpu" and in_bf16
        if on_cpu_in_bf16 and body.config.model_type in (*BERT_LAYOUT, "mpnet"):
            # Autocast alone keeps the residual stream in fp32, and casts it for every product.
            hooks.enter_context(
                body.embeddings.register_forward_hook(lambda _, __, states: states.bfloat16())
            )
        if encoder.pooling == "first" and body.config.model_type in BERT_LAYOUT:
            # After the last attention, only the first token reaches the loss.
            hooks.enter_context(encoder.narrowed(lambda states: states[:, :1]))
        yield
