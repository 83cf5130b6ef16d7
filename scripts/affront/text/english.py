"""What counts as an English word, and how a run of letters falls into such words."""

from functools import cache

from affront.text.wordlists import zipf_values

RAREST = 2.0  # on the Zipf scale, where 2 is one word in ten million and "the" is 7.7
LONGEST_WORD = 20
# Short strings are all "words" of some kind, so they have to be common ones to count as pieces.
RAREST_PIECE = {1: 7.0, 2: 5.3, 3: 3.9}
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
    return zipf_values("large_en", RAREST)


def zipf(word: str) -> float:
    """How common a lower-case word is; 0 if it is none."""
    return frequencies().get(word, 0.0)


def segment(letters: str) -> tuple[list[str], bool]:
    """The likeliest words in a run of letters, and whether they are all known words."""
    known = frequencies()
    # For each prefix: its cost, its last piece's start, and whether that piece is known.
    best = [(0.0, 0, True)]
    for end in range(1, len(letters) + 1):
        choice = (best[-1][0] + UNKNOWN_LETTER_COST, end - 1, False)
        for start in range(max(0, end - LONGEST_WORD), end):
            frequency = known.get(letters[start:end])
            if frequency and frequency >= RAREST_PIECE.get(end - start, RAREST):
                choice = min(choice, (best[start][0] + 9 - frequency, start, True))
        best.append(choice)

    pieces: list[str] = []
    end, all_known, after_unknown = len(letters), True, False
    while end:
        _, start, is_known = best[end]
        stays_attached = after_unknown and not is_known
        pieces.append(letters[start:end] + (pieces.pop() if stays_attached else ""))
        end, all_known, after_unknown = start, all_known and is_known, not is_known
    return pieces[::-1], all_known
