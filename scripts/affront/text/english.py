"""What counts as an English word, and how a run of letters falls into such words."""

from bisect import bisect_right
from functools import cache
from itertools import groupby
from math import inf
from operator import itemgetter

from affront.text.memo import Memo
from affront.text.wordlists import ENGLISH_FILE, zipf_values

ENGLISH = 4.3  # a post whose words average this is English; the usual one averages 5.4
LONGEST_WORD = 20
# Short strings are all "words" of some kind, so they have to be common ones to count as pieces.
RAREST_PIECE = {1: 7.0, 2: 5.3, 3: 3.9}
ANY_WORD = 1.0
UNKNOWN_LETTER_COST = 4.0

# The words that people mask or clip. Masks are read as one of these first: c**t is not "cost".
PROFANITY = """
fuck fucks fucked fucker fuckers fucking fuckin motherfucker motherfucking shit shits shitty
bullshit shithead shithole bitch bitches bitching ass asses asshole assholes arse arsehole dumbass
jackass cunt cunts dick dicks dickhead cock cocksucker pussy prick twat wanker bastard bastards
damn goddamn crap piss pissed slut sluts whore whores tits fag faggot faggots nigga niggas nigger
niggers retard retards retarded douche douchebag wtf stfu
""".split()  # noqa: SIM905


@cache
def frequencies() -> dict[str, float]:
    return zipf_values(ENGLISH_FILE)["en"]


def zipf(word: str) -> float:
    """How common a lower-case word is, on the Zipf scale: 7.7 for "the", and 0 for no word."""
    return frequencies().get(word, 0.0)


@cache
def alphabetical() -> list[str]:
    return sorted(filter(str.isascii, frequencies()))


def pieces_from(head: str) -> tuple[list[tuple[int, float]], dict[str, list[int]]]:
    """What may start with three letters, so that few strings have to be looked up.

    First the length and frequency of each piece among them; then, for each letter that may come
    next, the lengths that words have.
    """
    short = [(length, zipf(head[:length])) for length in range(1, len(head) + 1)]
    words = alphabetical()
    longer = words[bisect_right(words, head) : bisect_right(words, head + "~")]
    return [piece for piece in short if piece[1] >= RAREST_PIECE[piece[0]]], {
        letter: sorted({length for length in map(len, group) if length <= LONGEST_WORD})
        for letter, group in groupby(longer if len(head) == 3 else (), itemgetter(3))
    }


PIECES_FROM = Memo(pieces_from)


def ends_in_a_word(letters: str) -> bool:
    """A quick test that most names and codes fail, and that spares them `segment`."""
    known, lengths = frequencies(), range(1, min(len(letters), LONGEST_WORD) + 1)
    return any(known.get(letters[-n:], 0) >= RAREST_PIECE.get(n, ANY_WORD) for n in lengths)


def segment(letters: str) -> tuple[list[str], bool]:
    """The likeliest words in a run of ASCII letters, and whether they are all known words."""
    # For each prefix: the cost of its best reading, and where that reading's last piece starts.
    costs, starts = [0.0] + [inf] * len(letters), [0] * (len(letters) + 1)
    known, size = frequencies(), len(letters)
    for start in range(size):
        cost = costs[start]
        if cost + UNKNOWN_LETTER_COST < costs[start + 1]:
            costs[start + 1], starts[start + 1] = cost + UNKNOWN_LETTER_COST, start
        short, longer = PIECES_FROM[letters[start : start + 3]]
        for length, frequency in short:
            if (total := cost + 9 - frequency) < costs[start + length]:
                costs[start + length], starts[start + length] = total, start
        for length in longer.get(letters[start + 3 : start + 4], ()):
            word, end = letters[start : start + length], start + length
            if word in known and end <= size and (total := cost + 9 - known[word]) < costs[end]:
                costs[end], starts[end] = total, start

    pieces: list[str] = []
    end, all_known, after_unknown = len(letters), True, False
    while end:
        start = starts[end]
        is_known = end - start > 1 or zipf(letters[start]) >= RAREST_PIECE[1]
        stays_attached = after_unknown and not is_known
        pieces.append(letters[start:end] + (pieces.pop() if stays_attached else ""))
        end, all_known, after_unknown = start, all_known and is_known, not is_known
    return pieces[::-1], all_known
