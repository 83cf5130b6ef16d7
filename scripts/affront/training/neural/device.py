"""Where and in what precision PyTorch runs."""

import os
from functools import cache

import torch

from affront.allocation import keep_freed_memory
from affront.training.neural.gpus import claim_gpu


@cache
def best_device() -> torch.device:
    if torch.cuda.is_available():
        torch.cuda.set_device(claim_gpu(torch.cuda.device_count()))
        return torch.device("cuda")
    if torch.backends.mps.is_available():
        return torch.device("mps")
    keep_freed_memory()
    # oneDNN compiles some twenty kernels for each batch width, and would keep only 1,024.
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "8192")
    return torch.device("cpu")


def has_native_bf16(device: torch.device) -> bool:
    """Emulated bf16 is several times slower than fp32, so only real instructions count."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    flags = torch.cpu.get_capabilities()
    return device.type == "cpu" and bool(flags.get("avx512_bf16") or flags.get("amx_bf16"))


def mixed_precision(device: torch.device, enabled: bool = True) -> torch.autocast:
    return torch.autocast(device.type, torch.bfloat16, enabled and has_native_bf16(device))
