"""Finding a community's allowed and blocked words and phrases in posts."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from affront.errors import AffrontError
from affront.text.english import zipf
from affront.text.memo import Memo
from affront.text.normaliser import HANDLE, LINK, normalise
from affront.text.undisguise import LEET, LOOK_ALIKES, ORDINARY
from affront.text.words import Words, as_arrow

Term = tuple[str, ...]

PLACEHOLDER = HANDLE  # keeps a sentence whole, and is neutral in every language
SHORTEST_SKELETON = 5  # shorter words differ by too little: A55 is a road, and pero is no perro

HANGUL = "\uac00-\ud7a3"  # Korean has spaces, but its particles run on from the word
UNSPACED = f"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u9fff\U00020000-\U0003ffff{HANGUL}"
MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0981-\u0df3"  # which \w lacks
LETTER = rf"(?:[^\W_{UNSPACED}]|[{MARKS}])"
# A term matches a run of these. Hyphens and quotation marks may stand between them; stops may not.
TOKEN = re.compile(
    rf"{HANDLE}|{LETTER}++(?:[@$]{LETTER}++)*+(?:'t\b)?|(?<=[{HANGUL}]) (?=[{HANGUL}])"
    r"""|[^\s_*~'"-]"""
)
ACCENT = re.compile("[\u0300-\u036f]")
REPEAT = re.compile(r"(.)\1+")


def skeleton(token: str) -> str:
    """What a word has in common with its disguises. The normaliser undoes only those of English."""
    token, letters = token.casefold(), sum(map(str.isalpha, token))
    if len(token) < SHORTEST_SKELETON or 2 * letters < len(token) or zipf(token) >= ORDINARY:
        return token
    bare = ACCENT.sub("", unicodedata.normalize("NFD", token))
    bare = bare.translate(LOOK_ALIKES).translate(LEET).replace("1", "i").replace("l", "i")
    return "~" + REPEAT.sub(r"\1", bare)


SKELETONS = Memo(skeleton)


def tokens(text: str) -> Term:
    return tuple(SKELETONS.of_each(TOKEN.findall(text)))


def readings(terms: Sequence[str]) -> dict[Term, str]:
    """The forms in which terms come out of the normaliser."""
    found = {}
    for term, form in zip(terms, map(tokens, normalised(terms)), strict=True):
        if not form or {HANDLE, LINK} & set(form):
            raise AffrontError(f"'{term}' is no word or phrase: links and handles are not read")
        found[form] = found[tokens(term)] = term
    words = [term for term in terms if term.isalpha() and len(term) > 2]
    for term, spaced in zip(words, normalised(map(" ".join, words)), strict=True):
        pieces = spaced.split()
        # Spaced out, a rare word may be read as common ones, which are innocent: "go ok".
        if len(pieces) == len(term) or min(map(zipf, pieces), default=ORDINARY) < ORDINARY:
            found[tokens(spaced)] = term
    return found


def misread(terms: Sequence[str]) -> list[str]:
    """Plain words that the normaliser would mend or split: "wetback" is not "wet back"."""
    plain = [term for term in terms if term.replace(" ", "").isalpha()]
    in_english = [f"this is the {term.lower()}" for term in plain]
    pairs = zip(plain, in_english, normalised(in_english), strict=True)
    return [term for term, typed, read in pairs if tokens(typed) != tokens(read)]


def normalised(texts: Iterable[str]) -> list[str]:
    return normalise(list(texts)).texts().to_pylist()


@dataclass
class Mentions:
    blocked: np.ndarray  # for each post of a batch, whether it has a blocked term
    masked_rows: np.ndarray  # those that have an allowed one
    masked: pa.Array  # their normalised text, with a placeholder for it


class Terms:
    def __init__(self, allow: Sequence[str], block: Sequence[str]) -> None:
        as_typed = {tokens(term): term for term in misread(block)}
        allowed, self.blocks = readings(allow), bool(block)
        blocked = readings(sorted(set(block) - set(as_typed.values()))) | as_typed
        if both := allowed.keys() & blocked.keys():
            raise AffrontError(f"'{blocked[min(both)]}' is both allowed and blocked")
        self.in_normalised = Matcher(allowed, blocked)
        self.in_typed = Matcher(allowed, as_typed) if as_typed else None

    def find(self, posts: pa.Array, normalised: Words) -> Mentions:
        mentions = self.in_normalised.find(normalised)
        if self.in_typed:
            mentions.blocked |= self.in_typed.find(Words.of(posts)).blocked
        return mentions


class Matcher:
    def __init__(self, allowed: Collection[Term], blocked: Collection[Term]) -> None:
        self.allowed, self.blocked = allowed, blocked
        self.lengths: dict[str, list[int]] = {}  # by first token, longest first
        for term in sorted([*self.allowed, *self.blocked], key=len, reverse=True):
            if len(term) not in self.lengths.setdefault(term[0], []):
                self.lengths[term[0]].append(len(term))
        self.may_start = Memo(lambda word: not self.lengths.keys().isdisjoint(tokens(word)))

    def find(self, posts: Words) -> Mentions:
        may_start = np.fromiter(self.may_start.of_each(posts.distinct.to_pylist()), int)
        rows = np.flatnonzero(posts.sums(may_start))
        blocked, masked = np.zeros(len(posts), bool), {}
        for row, post in zip(rows, posts.take(rows).texts().to_pylist(), strict=True):
            blocked[row], text = self.read(post)
            if text != post:
                masked[row] = text
        return Mentions(blocked, np.array(list(masked), int), as_arrow(list(masked.values())))

    def read(self, post: str) -> tuple[bool, str]:
        """Whether it has a blocked term outside the allowed ones, and its masked text."""
        matches = list(TOKEN.finditer(post))
        found = tuple(SKELETONS.of_each([match[0] for match in matches]))
        is_blocked, kept, at, allowed_until = False, [], 0, 0
        for start, token in enumerate(found):
            for length in self.lengths.get(token, ()):
                end = start + length
                if not allowed_until < end <= len(found):
                    continue
                is_blocked |= found[start:end] in self.blocked
                if found[start:end] in self.allowed:
                    kept.append(post[at : matches[start].start()])
                    at, allowed_until = matches[end - 1].end(), end
        return is_blocked, f" {PLACEHOLDER} ".join([*kept, post[at:]])
