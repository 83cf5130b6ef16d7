"""How common words are, from wordfreq's lists (Speer 2022)."""

import gzip
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

import msgpack


def zipf_values(name: str, rarest: float) -> dict[str, float]:
    """The words of a list down to that value, on the Zipf scale: 2 is one in ten million.

    The file is a header and then one band of words for each hundredth. Importing wordfreq to read
    all of it would take a third of the time of `affront score --post`.
    """
    package = find_spec("wordfreq")
    assert package and package.origin
    with gzip.open(Path(package.origin).with_name("data") / f"{name}.msgpack.gz") as file:
        bands = msgpack.Unpacker(file, read_size=1 << 15)
        bands.read_array_header()
        bands.skip()
        common = islice(bands, round(100 * (9 - rarest)))
        return {word: 9 - band / 100 for band, words in enumerate(common) for word in words}
