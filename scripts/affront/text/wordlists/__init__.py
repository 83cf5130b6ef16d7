"""How common words are: the top of wordfreq's lists (Speer 2022). See README.md beside this."""

import gzip
import json
import tomllib
from functools import cache
from pathlib import Path

DATA_FILES = ("*.gz", "*.toml")
ENGLISH_FILE = Path(__file__).with_name("english.json.gz")
OTHERS_FILE = Path(__file__).with_name("others.json.gz")
SCRIPTS_FILE = Path(__file__).with_name("other_scripts.json.gz")
FALSE_FRIENDS_FILE = Path(__file__).with_name("false_friends.txt.gz")
WRITTEN_FILE = Path(__file__).with_name("written.toml")
WRITTEN_ZIPF = 5.5  # about that of a language's 300th word


def zipf_values(file: Path) -> dict[str, dict[str, float]]:
    """Each language's words, commonest first, on the Zipf scale: 2 is one in ten million."""
    if file == WRITTEN_FILE:
        written = tomllib.loads(file.read_text("utf-8")).items()
        return {language: dict.fromkeys(text.split(), WRITTEN_ZIPF) for language, text in written}
    lists = json.loads(gzip.decompress(file.read_bytes()))["lists"]
    return {
        language: {word: 9 - band / 100 for band, words in enumerate(bands) for word in words}
        for language, bands in lists.items()
    }


@cache
def false_friends() -> frozenset[str]:
    """Other languages' words that look like disguised English: hatte, même, sonra, расе."""
    return frozenset(gzip.decompress(FALSE_FRIENDS_FILE.read_bytes()).decode().split())
