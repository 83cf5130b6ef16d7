"""Writes the word lists, from wordfreq."""

import gzip
import json
from pathlib import Path

from wordfreq import get_frequency_list

from affront.text.wordlists import ENGLISH_FILE, OTHERS_FILE

CREDIT = (
    "The commonest words of wordfreq 3.1 by Robyn Speer, https://github.com/rspeer/wordfreq, "
    "under CC BY-SA 4.0, https://creativecommons.org/licenses/by-sa/4.0/"
)
# wordfreq's languages in the Latin script. Other scripts are told by their letters.
OTHERS = "ca cs da de es fi fil fr hu id is it lt lv ms nb nl pl pt ro sh sk sl sv tr vi".split()  # noqa: SIM905


def write(file: Path, languages: list[str], size: str, rarest: int) -> None:
    """A list is one band of words for each hundredth of the Zipf scale, down from 9."""
    bands = 100 * (9 - rarest)
    lists = {language: get_frequency_list(language, size)[:bands] for language in languages}
    text = json.dumps({"credit": CREDIT, "lists": lists}, ensure_ascii=False, separators=(",", ":"))
    file.write_bytes(gzip.compress(text.encode(), mtime=0))


write(ENGLISH_FILE, ["en"], "large", rarest=2)
write(OTHERS_FILE, OTHERS, "small", rarest=4)
