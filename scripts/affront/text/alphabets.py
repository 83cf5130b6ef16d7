"""The letters that languages are written in, in lower case."""

import re
from functools import cache

from affront.text.memo import Memo

HAN = "\u3400-\u9fff\U00020000-\U0003134f"
# Besides a to z, which turn up in every language.
ALPHABETS = {
    "ar": "\u0621-\u064a",
    "da": "åæéø",
    "de": "äöüß",
    "el": "\u0390\u03ac-\u03ce\u1f00-\u1fff",
    "en": "",
    "es": "áéíñóúü",
    "fr": "àâæçèéêëîïôùûüÿœ",
    "hi": "\u0900-\u0932\u0935-\u097f",
    "it": "àèéìòù",
    "ko": "\u1100-\u11ff\uac00-\ud7a3",
    "nl": "èéëïöü",
    "pl": "óąćęłńśźż",
    "pt": "àáâãçéêíóôõú",
    "ru": "а-яё",
    "tr": "âçîöûüğış",
    "zh": HAN,
}
# Strokes that lengthen a letter, and letters that people draw with, say nothing of the language.
LETTER = r"[^\W\d_\u0640\u30fc\u02b0-\u02ff]"


@cache
def letter_counts(languages: frozenset[str]) -> Memo[tuple[int, int, int]]:
    """For a word: its letters of those languages, its others, and those that stand side by side.

    One strange letter may be a name's accent, or an eye in a face. A run of them is a script.
    """
    letters = "a-z" + "".join(ALPHABETS[language] for language in languages)
    read, unread = re.compile(f"[{letters}]"), re.compile(f"(?:(?![{letters}]){LETTER})+")

    def count(word: str) -> tuple[int, int, int]:
        runs = [len(run) for run in unread.findall(word)]
        return len(read.findall(word)), sum(runs), sum(run for run in runs if run > 1)

    return Memo(count)
