"""Converting a file of word vectors, once, into a form that can be memory-mapped."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from affront.errors import AffrontError
from affront.files import atomic, write_json

try:
    from gensim.models import KeyedVectors
    from gensim.models.fasttext import load_facebook_vectors
    from gensim.utils import open as open_compressed
except ModuleNotFoundError as error:
    raise AffrontError(
        "reading a file of word vectors needs gensim: run `sh envs/install-gensim.sh` in a "
        "checkout of affront"
    ) from error

FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")


def convert(source: Path, out: Path) -> None:
    out.parent.mkdir(parents=True, exist_ok=True)
    try:
        with unzipped(source, out.parent) as path:
            vectors = read_vectors(path)
    except (ValueError, EOFError, zipfile.BadZipFile) as error:
        raise AffrontError(
            f"{source} is not a word2vec, GloVe or fastText file: {error}"
        ) from error
    with atomic(out) as draft:
        write_json(draft / "words.json", vectors.index_to_key)
        np.save(draft / "vectors.npy", vectors.vectors)


@contextmanager
def unzipped(source: Path, scratch: Path) -> Iterator[Path]:
    if source.suffix != ".zip":
        yield source
        return
    with zipfile.ZipFile(source) as archive, TemporaryDirectory(dir=scratch) as folder:
        largest = max(archive.infolist(), key=lambda member: member.file_size)
        yield Path(archive.extract(largest, folder))


def read_vectors(path: Path) -> KeyedVectors:
    with open_compressed(str(path), "rb") as file:
        start = file.read(1 << 16)
    if start.startswith(FASTTEXT_MAGIC):
        return load_facebook_vectors(str(path))
    first, _, rest = start.partition(b"\n")
    has_header = len(first.split()) == 2 and first.replace(b" ", b"").strip().isdigit()
    first_values = rest.partition(b"\n")[0].partition(b" ")[2]
    is_numerals = first_values and not first_values.translate(None, b"0123456789.eE+- \r")
    binary = has_header and not is_numerals
    return KeyedVectors.load_word2vec_format(
        str(path), binary=binary, no_header=not has_header, unicode_errors="replace"
    )
