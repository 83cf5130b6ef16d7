"""Dropout for the CPU, where PyTorch draws masks on one core at a sixth of a step's time."""

from collections.abc import Callable
from functools import cache
from typing import Any

import torch
from torch.overrides import TorchFunctionMode

MASK_SIZE = 1 << 24


@cache
def long_mask(share: float, dtype: torch.dtype) -> torch.Tensor:
    draws = torch.rand(MASK_SIZE, generator=torch.Generator().manual_seed(0))
    return ((draws >= share) / (1 - share)).to(dtype)


def sliced_dropout(
    values: torch.Tensor, p: float = 0.5, training: bool = True, inplace: bool = False
) -> torch.Tensor:
    size = values.numel()
    if not (training and 0 < p < 1 and values.is_cpu and size <= MASK_SIZE // 2):
        return torch.dropout(values, p, training)
    start = int(torch.randint(MASK_SIZE - size, ()))
    return values * long_mask(p, values.dtype)[start : start + size].view(values.shape)


class SlicedDropout(TorchFunctionMode):
    """Within this context, each dropout mask is a random slice of one long mask."""

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        chosen = sliced_dropout if func is torch.nn.functional.dropout else func
        return chosen(*args, **kwargs or {})
