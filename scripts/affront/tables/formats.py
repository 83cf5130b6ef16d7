"""The formats' names, and which one a file's name stands for. This imports no reader."""

from pathlib import Path

PRINTABLE = ("csv", "tsv", "json", "jsonl")
WRITABLE = (*PRINTABLE, "xlsx", "parquet")
READABLE = (*WRITABLE, "lines")
SAME_FORMAT = {"ndjson": "jsonl", "js": "json", "xlsm": "xlsx", "tab": "tsv", "pq": "parquet"}
COMPRESSED = (".gz", ".bz2", ".xz", ".zst", ".zstd")


def is_compressed(path: Path) -> bool:
    return path.suffix.lower() in COMPRESSED


def format_of(path: Path) -> str:
    """Of `posts.CSV.gz`: csv. An extension that is no format's comes back as it is."""
    inner = Path(path.stem) if is_compressed(path) else path
    extension = inner.suffix.lower().removeprefix(".")
    return SAME_FORMAT.get(extension, extension)
