"""Noise: UTFPR's jamming, and the disguises that people use to get past a filter."""

import re
from collections.abc import Callable
from random import Random

LEET = dict(zip("aeiost", "431057", strict=True))
LOOK_ALIKES = dict(zip("aceijopsxyABCEHKMOPTX", "асеіјорѕхуАВСЕНКМОРТХ", strict=True))  # Cyrillic
INVISIBLE = "\u200b\u200c\u200d\u2060\u00ad"
# Four letters or more, and not part of a handle or a link.
LONGER_WORD = re.compile(r"https?://\S+|@\w+|([A-Za-z]{4,})")


def jam_word(word: str, rng: Random) -> str:
    """Delete or double one character."""
    at = rng.randrange(len(word))
    return word[:at] + word[at] * rng.choice((0, 2)) + word[at + 1 :]


def jam(text: str, percent: int, rng: Random) -> str:
    """Jam that share of the words. A one-letter word that loses its letter is dropped."""
    words = text.split()
    for index in rng.sample(range(len(words)), (len(words) * percent + 50) // 100):
        words[index] = jam_word(words[index], rng)
    return " ".join(filter(None, words))


def substitute(table: dict[str, str]) -> Callable[[str, Random], str]:
    """Replaces one of the letters that the table has, and each of the others half of the time."""

    def replace(word: str, rng: Random) -> str:
        places = [at for at, letter in enumerate(word) if letter in table]
        chosen = {at for at in places if rng.random() < 0.5} | {rng.choice(places or [-1])}
        return "".join(table[letter] if at in chosen else letter for at, letter in enumerate(word))

    return replace


def inside(edit: Callable[[str, str, Random], str]) -> Callable[[str, Random], str]:
    """Cuts a word after its first letter and before its last, and edits it there."""

    def apply(word: str, rng: Random) -> str:
        at = rng.randrange(1, len(word) - 2)
        return word[:at] + edit(word[at], word[at + 1], rng) + word[at + 2 :]

    return apply


DISGUISES: dict[str, Callable[[str, Random], str]] = {
    "lookalike": substitute(LOOK_ALIKES),
    "invisible": inside(lambda one, two, rng: one + rng.choice(INVISIBLE) + two),
    "leet": substitute(LEET | {letter.upper(): digit for letter, digit in LEET.items()}),
    "spaced": lambda word, rng: " ".join(word),
    "dotted": lambda word, rng: ".".join(word),
    "stretched": inside(lambda one, two, rng: one * rng.randint(3, 6) + two),
    "markup": inside(lambda one, two, rng: rng.choice(("<b>{}</b>", "**{}**")).format(one) + two),
    "swapped": inside(lambda one, two, rng: two + one),
}


def disguise(text: str, kind: str, rng: Random, share: float = 1.0) -> str:
    """Disguise that share of the longer words."""

    def replace(match: re.Match[str]) -> str:
        return DISGUISES[kind](match[1], rng) if match[1] and rng.random() < share else match[0]

    return LONGER_WORD.sub(replace, text)


def add_noise(text: str, kind: str, rng: Random) -> str:
    """`kind` is a disguise, or "jam" and a percentage."""
    return disguise(text, kind, rng) if kind in DISGUISES else jam(text, int(kind[3:]), rng)
