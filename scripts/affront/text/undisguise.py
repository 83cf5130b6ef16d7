"""Reading one disguised word. A reading counts only if it is English and the typed word is not."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice, product

from anyascii import anyascii

from affront.text.english import PROFANITY, frequencies, segment, zipf

LONGEST = 60
MOST_READINGS = 64
ORDINARY = 2.7  # a word at least this common is taken as typed
TYPO_MARGIN = 2.5  # a typo's reading has to be this much commoner: 300 times

LOOK_ALIKES = str.maketrans(
    "аеіјкорѕсухԁԛԝһАВЕІЈКМНОРЅСТУХαεικνορτυχΑΒΕΖΗΙΚΜΝΟΡΤΥΧɡ",
    "aeijkopscyxdqwhABEIJKMHOPSCTYXaeikvoptuxABEZHIKMNOPTYXg",
)
LEET = {"0": "o", "1": "il", "3": "e", "4": "a", "5": "s", "7": "t", "@": "a", "$": "s", "!": "i"}
CODE = re.compile(
    r"[A-Z]{1,2}\d+|\$?\d+(?:st|nd|rd|th|am|pm|bn|[a-z])?|\$\D*", re.ASCII
)  # A55, 10s
DOTTED = re.compile(r"\w(?:[._*-]\w){2,}")
STRETCH = re.compile(r"([^\W\d])\1{2,}")
CLIPPED = {word[:at] + word[at + 1 :]: word for word in PROFANITY for at in range(1, len(word))}


def undisguise(typed: str, in_hashtag: bool = False) -> str:
    """The word, or the words run together, that `typed` stands for, in lower case."""
    word = typed.lower()
    if len(word) > LONGEST:
        return STRETCH.sub(r"\1\1", word)
    if len(word) < 3 or (word.isalpha() and zipf(word) >= ORDINARY):
        return word
    if DOTTED.fullmatch(word) and not word[::2].isdigit():
        return undisguise(typed[::2])
    if not word.isascii():
        latin = typed.translate(LOOK_ALIKES).lower()
        if re.search("[a-z]", word) and latin != word and latin.isascii():
            return undisguise(latin, in_hashtag)  # no language mixes the scripts within a word
        plain = anyascii(latin) if re.search("[a-z]", word) else latin
        return plain if len(plain) > 3 and zipf(plain) > ORDINARY + 1 else word
    if "*" in word:
        return unmask(word)
    if STRETCH.search(word):
        return commonest(unstretched(word)) or STRETCH.sub(r"\1\1", word)
    if not word.isalpha():
        is_plain = CODE.fullmatch(typed) and word.replace("$", "s") not in PROFANITY
        return word if is_plain else commonest(unleeted(word)) or word
    return mend(word, may_split=in_hashtag or not typed.istitle())  # a name stays whole: Penistone


def commonest(readings: Iterator[str]) -> str | None:
    best = max(islice(readings, MOST_READINGS), key=zipf, default="")
    return best if zipf(best) else None


def unleeted(word: str) -> Iterator[str]:
    readings = map("".join, product(*(LEET.get(character, character) for character in word)))
    return filter(str.isalpha, islice(readings, MOST_READINGS))


def unstretched(word: str) -> Iterator[str]:
    pieces = STRETCH.split(word)  # every other piece is a stretched letter
    choices = [(piece, piece * 2) if index % 2 else (piece,) for index, piece in enumerate(pieces)]
    return map("".join, product(*choices))


@cache
def common_words() -> str:
    return "\n".join(word for word, frequency in frequencies().items() if frequency >= 3.3)


def unmask(word: str) -> str:
    """Stars stand for letters (id*ot), or are only emphasis within the word (i**d**iot)."""
    bare = word.replace("*", "")
    if re.fullmatch(r"(?:\w+\*\*\w+\*\*)+\w*", word) and zipf(bare):
        return bare
    if not bare.isalpha():
        return word
    mask = re.compile(f"^{word.replace('*', '[a-z]')}$", re.MULTILINE)
    found = mask.search("\n".join(PROFANITY)) or (word[-1] != "*" and mask.search(common_words()))
    return found[0] if found else bare if zipf(bare) else word


def mend(word: str, may_split: bool) -> str:
    """Undo one doubled, swapped or, in profanity, dropped letter; or split words run together."""
    pairs = range(len(word) - 1)
    readings = [word[:at] + word[at + 1 :] for at in pairs if word[at] == word[at + 1]]
    if len(word) > 3:
        readings += [word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in pairs[1:]]
    best = max([*readings, CLIPPED.get(word, "")], key=zipf)
    if zipf(best) >= zipf(word) + TYPO_MARGIN:
        return best
    if may_split and len(word) >= 7 and not zipf(word):
        pieces, all_known = segment(word)
        # Any long word can be spelt out of scraps, so the pieces have to be fair words.
        if all_known and min(map(zipf, pieces)) > ORDINARY + 0.5 and len(word) > 3 * len(pieces):
            return " ".join(pieces)
    return word
