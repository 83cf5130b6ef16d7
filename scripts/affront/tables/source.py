"""From a file's bytes to its text: compression and encoding."""

import bz2
import gzip
import io
import lzma
import math
import re
import zlib
from collections.abc import Callable
from compression import zstd
from pathlib import Path
from typing import IO, Any, TextIO

from affront.errors import AffrontError

ENCODINGS = ["utf_8", "utf_32", "utf_16", "cp1252"]  # the first that fits is taken
BYTE_ORDER_MARK = re.compile(rb"\xff\xfe(\0\0)?|(\0\0)?\xfe\xff")
# Less the characters that start with DF, which is the ß of “Gruß”.
UTF_8_CHARACTER = re.compile(rb"[\xc2-\xde][\x80-\xbf]|[\xe0-\xf4][\x80-\xbf]{2}")
BLOCK = 1 << 16
DAMAGE = (EOFError, zlib.error, lzma.LZMAError, zstd.ZstdError)


def open_zstd(path: Path) -> Any:
    # Archives of forums are packed with the largest window, which a reader must allow.
    return zstd.open(path, options={zstd.DecompressionParameter.window_log_max: 31})


DECOMPRESSORS: dict[bytes, Callable[[Path], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY&SY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
    rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18": open_zstd,
}


def decompressor(start: bytes) -> Callable[[Path], Any] | None:
    return next((opener for magic, opener in DECOMPRESSORS.items() if re.match(magic, start)), None)


def find_encoding(file: IO[bytes]) -> str:
    sample = telling_bytes(file)
    if not sample:
        return ENCODINGS[0]
    from charset_normalizer import from_bytes

    fits = from_bytes(
        sample, cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    found = [name for name in ENCODINGS if any(name in fit.could_be_from_charset for fit in fits)]
    if not found or (found[0] == "cp1252" and is_garbled(sample)):
        raise UnicodeError("it is not wholly UTF-8, UTF-16 or Windows-1252")
    return found[0]


def telling_bytes(file: IO[bytes]) -> bytes:
    """The first block that is not ASCII, in whole characters."""
    sample = next(
        (block for block in iter(lambda: file.read(BLOCK), b"") if not block.isascii()), b""
    )
    if mark := BYTE_ORDER_MARK.match(sample):
        return mark[0]
    return sample + re.split(rb"[^\x80-\xbf]", file.read(3))[0]


def is_garbled(sample: bytes) -> bool:
    """Windows-1252 reads nearly any bytes: words of accents alone, or UTF-8 with a stray byte."""
    runs = re.findall(rb"[\x80-\xff]+", sample)
    foreign = (run for run in runs if len(set(run)) > 3 or UTF_8_CHARACTER.search(run))
    return 2 * sum(map(len, foreign)) > sum(map(len, runs))


def as_text_file(binary: IO[bytes], encoding: str) -> TextIO:
    """`utf-8:replace` means what it does in PYTHONIOENCODING."""
    name = encoding.removesuffix(":replace")
    try:
        file = io.TextIOWrapper(binary, name, None if name == encoding else "replace", newline="")
    except LookupError as error:
        raise AffrontError(f"unknown encoding '{encoding}' (--encoding)") from error
    if file.read(1) != "\ufeff":
        file.seek(0)
    return file
