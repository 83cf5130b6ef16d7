"""Where and in what precision PyTorch runs."""

import logging
import os
import re
from functools import cache

import torch

from affront.allocation import keep_freed_memory
from affront.errors import AffrontError, unknown
from affront.training.neural.gpus import claim_gpu

log = logging.getLogger(__name__)

DEVICES = ("auto", "cpu", "cuda", "mps")
PRECISIONS = ("auto", "fp32")
FP16_OVERFLOW = (
    "this encoder overflows in fp16, and the GPU has no bf16: "
    "set the environment variable AFFRONT_PRECISION to fp32"
)


@cache
def best_device() -> torch.device:
    """The one that AFFRONT_DEVICE names; by default a GPU that works, else the CPU."""
    wanted = os.environ.get("AFFRONT_DEVICE") or "auto"
    if wanted not in DEVICES:
        raise unknown("value for AFFRONT_DEVICE:", wanted, DEVICES)
    if wanted in ("auto", "cuda") and (cards := usable_cards()):
        torch.cuda.set_device(card := claim_gpu(cards))
        return torch.device("cuda", card)  # set_device holds for this thread only
    if wanted in ("auto", "mps") and torch.backends.mps.is_available():
        return torch.device("mps")
    if wanted not in ("auto", "cpu"):
        raise AffrontError(
            f"the device is set to {wanted}, but PyTorch {torch.__version__} finds no such GPU "
            "that it can use: set it to auto or cpu"
        )
    keep_freed_memory()
    # oneDNN compiles some twenty kernels for each batch width, and would keep only 1,024.
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "8192")
    return torch.device("cpu")


def usable_cards() -> list[int]:
    cards = range(torch.cuda.device_count() if torch.cuda.is_available() else 0)
    usable = [card for card in cards if has_kernels(*torch.cuda.get_device_capability(card))]
    if cards and not usable:
        log.warning(
            f"PyTorch {torch.__version__} has no kernels for the {torch.cuda.get_device_name(0)}, "
            "which leaves only the CPU. To use this GPU, install a build of PyTorch that supports "
            "it: https://pytorch.org/get-started/locally"
        )
    return usable


def has_kernels(major: int, minor: int) -> bool:
    """Machine code (sm) runs on later cards of its generation, and PTX (compute) on all later."""
    builds = re.findall(r"(sm|compute)_(\d+)(\d)", " ".join(torch.cuda.get_arch_list()))
    return not builds or any(  # ROCm's builds have other names
        (int(first), int(second)) <= (major, minor) and (kind == "compute" or int(first) == major)
        for kind, first, second in builds
    )


def has_native_bf16(device: torch.device) -> bool:
    """Emulated bf16 is several times slower than fp32, so only real instructions count."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    flags = torch.cpu.get_capabilities()
    return device.type == "cpu" and bool(flags.get("avx512_bf16") or flags.get("amx_bf16"))


def half_precision(device: torch.device) -> torch.dtype | None:
    """The 16-bit type for matrix products, if the device has one and AFFRONT_PRECISION allows."""
    wanted = os.environ.get("AFFRONT_PRECISION") or "auto"
    if wanted not in PRECISIONS:
        raise unknown("value for AFFRONT_PRECISION:", wanted, PRECISIONS)
    if wanted == "fp32":
        return None
    if has_native_bf16(device):
        return torch.bfloat16
    return torch.float16 if device.type == "cuda" else None


def mixed_precision(device: torch.device, enabled: bool = True) -> torch.autocast:
    half = half_precision(device)
    return torch.autocast(device.type, half or torch.bfloat16, enabled and half is not None)
