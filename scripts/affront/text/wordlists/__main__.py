"""Writes the word lists, from wordfreq."""

import gzip
import json
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from wordfreq import get_frequency_list

from affront.text.english import PROFANITY
from affront.text.undisguise import LOOK_ALIKES, as_english
from affront.text.wordlists import (
    ENGLISH_FILE,
    FALSE_FRIENDS_FILE,
    OTHERS_FILE,
    SCRIPTS_FILE,
    WRITTEN_FILE,
    zipf_values,
)

CREDIT = (
    "The commonest words of wordfreq 3.1 by Robyn Speer, https://github.com/rspeer/wordfreq, "
    "under CC BY-SA 4.0, https://creativecommons.org/licenses/by-sa/4.0/"
)
# wordfreq's languages in the Latin script, and those that share another script.
OTHERS = "ca cs da de es fi fil fr hu id is it lt lv ms nb nl pl pt ro sh sk sl sv tr vi".split()  # noqa: SIM905
SHARING = ["ar", "bg", "fa", "hi", "mk", "ru", "uk", "ur"]
# Those that the bundled model reads, and that can be taken for English. Rarer words count too.
WELL_KEPT = ["da", "de", "el", "es", "fr", "it", "nl", "pl", "pt", "ru", "tr"]


def write(file: Path, languages: list[str], size: str, rarest: float) -> None:
    """A list is one band of words for each hundredth of the Zipf scale, down from 9."""
    bands = round(100 * (9 - rarest))
    lists = {language: get_frequency_list(language, size)[:bands] for language in languages}
    text = json.dumps({"credit": CREDIT, "lists": lists}, ensure_ascii=False, separators=(",", ":"))
    file.write_bytes(gzip.compress(text.encode(), mtime=0))


def words_of(language: str, rarest: float) -> dict[str, float]:
    bands = get_frequency_list(language)[: round(100 * (9 - rarest))]
    return {word: 9 - band / 100 for band, words in enumerate(bands) for word in words}


def false_friends_in(language: str, english: dict[str, float]) -> Iterator[str]:
    for word, frequency in words_of(language, 2 if language in WELL_KEPT else 4).items():
        # Short strings are all words somewhere, so they have to be common ones.
        if not word.isalpha() or (len(word) < 6 and word.isascii() and frequency < 3):
            continue
        if language in ("el", "ru"):
            capitals = unicodedata.normalize("NFD", word).replace("\u0301", "").upper()
            for form in (word, capitals):
                if frequency > 3 and not form.isascii() and form.translate(LOOK_ALIKES).isascii():
                    yield form.lower()
            continue
        is_common = language in WELL_KEPT and frequency > 4
        for form in {word, word.replace("ss", "ß") if language == "de" else word}:
            # Every list has some English, typos included. Its own words are commoner in it.
            is_own = frequency > english.get(form, 0) + 1
            reading = as_english(form)
            if is_own and reading != form and (is_common or reading not in PROFANITY):
                yield form


def write_false_friends() -> None:
    english = words_of("en", rarest=1)
    words = {word for word in zipf_values(WRITTEN_FILE)["hi"] if as_english(word) != word}
    words.update(*(false_friends_in(language, english) for language in {*WELL_KEPT, *OTHERS}))
    FALSE_FRIENDS_FILE.write_bytes(gzip.compress("\n".join(sorted(words)).encode(), mtime=0))


write(ENGLISH_FILE, ["en"], "large", rarest=2)
write(OTHERS_FILE, OTHERS, "small", rarest=4)
write(SCRIPTS_FILE, SHARING, "small", rarest=4.5)
write_false_friends()
