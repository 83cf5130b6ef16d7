"""Fetching pinned files and models, from the mirror that AFFRONT_MIRROR names or the network."""

import os
import shutil
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from affront.errors import AffrontError
from affront.files import atomic, link_tree, sha256

MIRROR = "AFFRONT_MIRROR"
TIMEOUTS = (4, 60)  # seconds to connect, and between two chunks
# Tokenizers name their files as they like, so we list what to leave out: subfolders, weights in
# every format, what training left behind, and archives.
BULK = [
    *("*/*", "*.safetensors*", "*.bin*", "*.pt", "*.pth", "*.ckpt*", "*.pkl", "*.h5", "*.keras"),
    *("*.pb", "*.tflite", "*.msgpack", "*.npz", "*.ot", "*.onnx*", "*.ort", "*.gguf", "*.ggml"),
    *("*.mlmodel", "*.pdparams", "*.nemo", "*.tfevents.*", "*.parquet", "*.arrow"),
    *("*.zip", "*.tar", "*.gz", "*.tgz"),
]
# Whole, or in shards with an index. Older models, Marian among them, have the second kind only.
SAFETENSORS = ["model.safetensors*", "model-*-of-*.safetensors"]
PYTORCH = ["pytorch_model.bin*", "pytorch_model-*-of-*.bin"]


def mirrored(name: str) -> Path | None:
    mirror = os.environ.get(MIRROR)
    return Path(mirror, name) if mirror and Path(mirror, name).exists() else None


def unavailable(name: str, reasons: Sequence[str]) -> AffrontError:
    return AffrontError(
        f"cannot download {name}: {'; '.join(reasons)}. Without a network, set {MIRROR} to a "
        f"folder that holds {name} (it is now {os.environ.get(MIRROR) or 'unset'})."
    )


def fetch_file(name: str, urls: Sequence[str], checksum: str, size: int | None, out: Path) -> None:
    """Take the first source whose bytes are right. A wrong file never reaches `out`."""
    local = mirrored(name)
    reasons = []
    for source in [local] if local else urls:
        try:
            with atomic(out) as draft:
                copy_source(source, draft)
                if checksum and sha256(draft) != checksum:
                    raise AffrontError(f"has the wrong sha256, not {checksum}")
                if size and draft.stat().st_size != size:
                    raise AffrontError(f"has the wrong size, not {size:,} bytes")
            return
        except AffrontError as error:
            reasons.append(f"{source} {error}")
    raise unavailable(name, reasons)


def copy_source(source: Path | str, target: Path) -> None:
    if isinstance(source, Path):
        shutil.copyfile(source, target)
        return
    import requests

    try:
        with requests.get(source, stream=True, timeout=TIMEOUTS) as reply, target.open("wb") as out:
            if not reply.ok:
                raise AffrontError(f"answered {reply.status_code}")
            out.writelines(reply.iter_content(1 << 20))
    except requests.RequestException as error:
        raise AffrontError(f"failed ({type(error).__name__})") from error


def fetch_model(model: str, revision: str | None, out: Path) -> None:
    """Copy a Hugging Face model to a plain folder, which jobs read without a network."""
    name = f"models/{model}"
    with atomic(out) as draft:
        link_tree(mirrored(name) or snapshot(model, revision, name), draft)


def snapshot(model: str, revision: str | None, name: str) -> Path:
    from huggingface_hub import constants, snapshot_download

    # People set years to mean "never give up", and the hub's HTTP client overflows at 25 days.
    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, 24 * 3600)
    download = partial(snapshot_download, model, revision=revision)
    try:
        folder = Path(download(ignore_patterns=BULK))
        for weights in (SAFETENSORS, PYTORCH):
            download(allow_patterns=weights)
            if any(file for pattern in weights for file in folder.glob(pattern)):
                break
        return folder
    except Exception as error:  # the hub's errors have no common base
        reason = f"https://huggingface.co/{model} failed ({type(error).__name__})"
        raise unavailable(name, [reason]) from error
