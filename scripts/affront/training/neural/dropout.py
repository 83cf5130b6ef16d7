"""Dropout for the CPU, where PyTorch draws masks on one core at a sixth of a step's time."""

from collections.abc import Callable
from functools import cache
from typing import Any

import torch
from torch.overrides import TorchFunctionMode

POOL_SIZE = 1 << 24


@cache
def mask_pool(share: float, dtype: torch.dtype) -> torch.Tensor:
    draws = torch.rand(POOL_SIZE, generator=torch.Generator().manual_seed(0))
    return ((draws >= share) / (1 - share)).to(dtype)


def pooled_dropout(
    values: torch.Tensor, p: float = 0.5, training: bool = True, inplace: bool = False
) -> torch.Tensor:
    size = values.numel()
    if not (training and 0 < p < 1 and values.is_cpu and size <= POOL_SIZE // 2):
        return torch.dropout(values, p, training)
    start = int(torch.randint(POOL_SIZE - size, ()))
    return values * mask_pool(p, values.dtype)[start : start + size].view(values.shape)


class PooledDropout(TorchFunctionMode):
    """Within this context, each dropout mask is a random slice of one long mask."""

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        chosen = pooled_dropout if func is torch.nn.functional.dropout else func
        return chosen(*args, **kwargs or {})
