"""Reading one disguised word. A reading counts only if it is a word and the typed one is not."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice, product

from anyascii import anyascii

from affront.text.english import LONGEST_WORD, PROFANITY, ends_in_a_word, frequencies, segment, zipf
from affront.text.false_friends import either
from affront.text.wordlists import false_friends

LONGEST = 60
MOST_READINGS = 64
ORDINARY = 2.7  # a word at least this common is taken as typed
MASKABLE = 3.3  # a mask hides a word at least this common
TYPO_MARGIN = 2.5  # a typo's reading has to be this much commoner: 300 times

LOOK_ALIKES = str.maketrans(
    "аеіјкорѕсухԁԛԝһАВЕІЈКМНОРЅСТУХαεικνορτυχΑΒΕΖΗΙΚΜΝΟΡΤΥΧɡ",
    "aeijkopscyxdqwhABEIJKMHOPSCTYXaeikvoptuxABEZHIKMNOPTYXg",
)
ALPHABETS = {  # a word in each, and the way back to it from Latin look-alikes
    re.compile("[а-яё]+"): str.maketrans("aekopcyxABEKMHOPCTYX", "аекорсухАВЕКМНОРСТУХ"),
    re.compile("[ά-ώ]+"): str.maketrans("aeikvoptuxABEZHIKMNOPTYX", "αεικνορτυχΑΒΕΖΗΙΚΜΝΟΡΤΥΧ"),
}
# What other languages mask, where English may fit too: h*re is "hure" in German.
FOREIGN_PROFANITY = """
puta putas puto pute putes putain merde merda mierda salope connard porra caralho foda joder cazzo
stronzo troia arsch arschloch scheisse fotze hure hoer kanker kurwa chuj lort orospu chutiya
""".split()  # noqa: SIM905
LEET = str.maketrans("03457@$!", "oeastasi")  # and 1, which is i or l
# Roads, seats, postcodes and amounts: A55, 5H17, 4SS, 10s, 100K.
CODE = re.compile(
    r"[A-Z]{1,2}\d+|\d+[A-Z]\d{2,}|[1-9][A-Z]{2}|\d{2,}[A-Z]"
    r"|\$?\d+(?:st|nd|rd|th|er|ro|am|pm|bn|[a-z])?|\$\D*",
    re.ASCII,
)
LATIN = re.compile("[a-z]")
DOTTED = re.compile(r"\w(?:[._*-]\w){2,}")
BOLD_WITHIN = re.compile(r"(?:\w+\*\*\w+\*\*)+\w*")
STRETCH = re.compile(r"([^\W\d])\1{2,}")
CLIPPED = {word[:at] + word[at + 1 :]: word for word in PROFANITY for at in range(1, len(word))}


def undisguise(typed: str, in_hashtag: bool = False) -> str:
    """The word, or the words run together, that `typed` stands for, in lower case.

    A word of another language gets both readings, for `false_friends.settle` to choose from.
    """
    word, reading = typed.lower(), as_english(typed, in_hashtag)
    if not word.isascii() and LATIN.search(word) and (native := in_own_alphabet(typed)):
        is_rare = zipf(reading) <= ORDINARY + 1
        if not reading.isascii() or (is_rare and native in false_friends()):
            return native
    if "*" in word and reading not in PROFANITY and (oath := foreign_oath(word)):
        return either(oath, reading)
    return either(word, reading) if reading != word and word in false_friends() else reading


def foreign_oath(mask: str) -> str | None:
    for word in FOREIGN_PROFANITY:
        if len(word) == len(mask) and all(mask[at] in ("*", word[at]) for at in range(len(word))):
            return word
    return None


def in_own_alphabet(typed: str) -> str | None:
    """A Russian or Greek word, if that is what its Latin letters would complete."""
    for alphabet, from_latin in ALPHABETS.items():
        if alphabet.search(typed.lower()):
            word = typed.translate(from_latin).lower()
            return word if alphabet.fullmatch(word) else None
    return None


def as_english(typed: str, in_hashtag: bool = False) -> str:
    """The reading if there were no other language. It is English, or the word as it was typed."""
    word = typed.lower()
    if len(word) > LONGEST:
        return STRETCH.sub(r"\1\1", word)
    if len(word) < 3 or (word.isalpha() and zipf(word) >= ORDINARY):
        return word
    if DOTTED.fullmatch(word) and not word[::2].isdigit():
        return as_english(typed[::2])
    if not word.isascii():
        latin = typed.translate(LOOK_ALIKES).lower()
        if LATIN.search(word):
            if latin != word and latin.isascii():
                return as_english(latin, in_hashtag)  # no language mixes scripts within a word
            latin = anyascii(latin)
        return latin if len(latin) > 3 and zipf(latin) > ORDINARY + 1 else word
    if "*" in word:
        return unmask(word)
    if STRETCH.search(word):
        return commonest(unstretched(word)) or STRETCH.sub(r"\1\1", word)
    if not word.isalpha():
        is_plain = CODE.fullmatch(typed) and word.replace("$", "s") not in PROFANITY
        return word if is_plain else commonest(unleeted(word)) or word
    return mend(word, may_split=in_hashtag or not typed.istitle())  # a name stays whole: Penistone


def commonest(readings: Iterable[str]) -> str | None:
    known = filter(frequencies().__contains__, islice(readings, MOST_READINGS))
    return max(known, key=zipf, default=None)


def unleeted(word: str) -> Iterable[str]:
    pattern = word.translate(LEET)
    if not pattern.replace("1", "i").isalpha():
        return ()
    return map(pattern.replace("1", "%s").__mod__, product("il", repeat=pattern.count("1")))


def unstretched(word: str) -> Iterator[str]:
    pieces = STRETCH.split(word)  # every other piece is a stretched letter
    choices = [(piece, piece * 2) if index % 2 else (piece,) for index, piece in enumerate(pieces)]
    return map("".join, product(*choices))


@cache
def maskable_words() -> list[str]:
    common = [word for word, frequency in frequencies().items() if frequency >= MASKABLE]
    return [word for word in PROFANITY + common if word.isascii() and word.isalpha()]


@cache
def maskable(length: int) -> tuple[list[str], dict[tuple[int, str], int]]:
    """The words that a mask may hide, likeliest first. For each place and letter, a bit set."""
    words = [word for word in maskable_words() if len(word) == length]
    having: dict[tuple[int, str], int] = defaultdict(int)
    for number, word in enumerate(words):
        for place in enumerate(word):
            having[place] |= 1 << number
    return words, dict(having)


def first_fit(mask: str) -> str | None:
    words, having = maskable(len(mask))
    fitting = -1
    for at, letter in enumerate(mask):
        if letter != "*":
            fitting &= having.get((at, letter), 0)
    return words[(fitting & -fitting).bit_length() - 1] if fitting else None


def unmask(word: str) -> str:
    """Stars stand for letters (id*ot), or are only emphasis within the word (i**d**iot)."""
    bare = word.replace("*", "")
    if zipf(bare) and BOLD_WITHIN.fullmatch(word):
        return bare
    if not bare.isalpha():
        return word
    found = first_fit(word) if len(word) <= LONGEST_WORD else None
    if found and (word[-1] != "*" or found in PROFANITY):
        return found
    return bare if zipf(bare) else word


def typos(word: str) -> list[str]:
    """What it would be with one doubled, swapped or, in profanity, dropped letter undone."""
    pairs = range(len(word) - 1)
    readings = [word[:at] + word[at + 1 :] for at in pairs if word[at] == word[at + 1]]
    if len(word) > 3:
        readings += [word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in pairs[1:]]
    return [*readings, CLIPPED.get(word, "")]


def mend(word: str, may_split: bool) -> str:
    """Undo a typo, or split words that were run together."""
    best = commonest(typos(word)) if len(word) <= LONGEST_WORD + 1 else None
    if best and zipf(best) >= zipf(word) + TYPO_MARGIN:
        return best
    if may_split and len(word) >= 7 and not zipf(word) and ends_in_a_word(word):
        pieces, all_known = segment(word)
        # Any long word can be spelt out of scraps, so the pieces have to be fair words.
        if all_known and min(map(zipf, pieces)) > ORDINARY + 0.5 and len(word) > 3 * len(pieces):
            return " ".join(pieces)
    return word
