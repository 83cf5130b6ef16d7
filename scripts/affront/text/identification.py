"""Naming the language of one post: by its script, and within a script by its words."""

import unicodedata
from collections import Counter

import numpy as np

from affront.text.language import COMMONNESS, PUNCTUATION, read_lists
from affront.text.wordlists import OTHERS_FILE, SCRIPTS_FILE, WRITTEN_FILE

UNKNOWN = "und"
MOST_READ = 300  # characters
ENGLISH_LEAD = 1.0  # on the Zipf scale; names and slang give other languages stray votes
# By the first word of a letter's Unicode name. With no votes, the first language is taken.
SCRIPTS = {
    "ARABIC": ("ar", "fa", "ur"),
    "ARMENIAN": ("hy",),
    "BENGALI": ("bn",),
    "CJK": ("zh",),
    "CYRILLIC": ("ru", "uk", "bg", "mk"),
    "DEVANAGARI": ("hi", "mr", "ne"),
    "GEORGIAN": ("ka",),
    "GREEK": ("el",),
    "HANGUL": ("ko",),
    "HEBREW": ("he",),
    "HIRAGANA": ("ja",),
    "KATAKANA": ("ja",),
    "TAMIL": ("ta",),
    "THAI": ("th",),
}


def likely_languages(post: str) -> list[str]:
    """Their codes, the likeliest first. There are none for a script that is not listed."""
    post = post[:MOST_READ].lower()
    script = "LATIN" if post.isascii() else script_of(post)
    if script != "LATIN" and len(SCRIPTS.get(script, ())) < 2:
        return list(SCRIPTS.get(script, ()))
    lists = read_lists(OTHERS_FILE, SCRIPTS_FILE, WRITTEN_FILE)
    words = [word.strip(PUNCTUATION) for word in post.split()]
    english = np.fromiter(COMMONNESS.of_each(words), float, len(words))
    votes = dict(zip(lists.languages, lists.votes(words, english).sum(0).tolist(), strict=True))
    if script == "LATIN":
        votes = {code: vote for code, vote in votes.items() if vote > ENGLISH_LEAD} | {"en": 0}
    else:
        votes = {code: votes[code] for code in SCRIPTS[script]}
    return sorted(votes, key=votes.__getitem__, reverse=True)


def script_of(post: str) -> str:
    names = (unicodedata.name(letter, "").partition(" ")[0] for letter in post if letter.isalpha())
    counts = Counter(name for name in names if name not in ("FULLWIDTH", "MATHEMATICAL"))
    if counts["HIRAGANA"]:  # Japanese may be mostly in Chinese characters
        counts["HIRAGANA"] += counts.pop("CJK", 0)
    # Latin words turn up among those of every script, and have more letters.
    counts["LATIN"] //= 2
    return max(["LATIN", *counts], key=counts.__getitem__)
