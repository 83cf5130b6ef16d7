"""The normaliser that joint, compact and linear share: lower-case text, with disguises undone.

Arrow splits a batch into words, and Python sees each distinct word once. Only the few posts with
markup or spaced-out letters are also handled whole.
"""

import html
import re
import unicodedata
from collections.abc import Callable
from itertools import groupby
from string import ascii_lowercase

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from affront.text.english import segment, zipf
from affront.text.memo import Memo
from affront.text.undisguise import ORDINARY, undisguise
from affront.text.words import Texts, Words, as_arrow

HANDLE, LINK = "@user", "url"  # as OLID has them

# Only real tags go: "<idiot>" is something that a person wrote.
INLINE_TAG = re.compile(
    r"(?i)</?(?:a|b|i|u|s|em|strong|span|font|sub|sup|del|mark|code)(?: [\w-]+=[^<>]{0,300})?>"
)
FORUM_TAG = re.compile(r"(?i)\[/?(?:b|i|u|s|color|size|url|quote|spoiler)(?:=[^\[\]]{0,300})?\]")
BLOCK_TAG = re.compile(
    r"(?i)</?(?:br|p|div|li|ul|ol|blockquote|h\d|tr|td|pre)(?: [\w-]+=[^<>]{0,300})? ?/?>"
)
SPACED = re.compile(r"(?<!['’])\b[A-Za-z](?: [A-Za-z013457]){2,}\b")
# Looser than those, and so quick to compile, which Arrow does on every call.
MAY_BE_SPACED = r"\b\w \w \w\b"
MAY_HAVE_MARKUP = r"&#?\w+;|</?\w+[ />]|\[/?\w+[\]=]"

PLAIN_PUNCTUATION = str.maketrans("‘’‚′`´“”„–—", "''''''\"\"\"--")
# Controls, format characters and the like; emoji are named before these go.
INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f\xad\u034f\u061c\u115f\u1160\u180e\u200b-\u200f\u202a-\u202e"
    "\u2060-\u206f\u2800\u3164\ufe00-\ufe0f\ufeff\ufffc\U000e0000-\U000e007f\u0300-\u036f]"
)
PIECE = re.compile(
    r"(?P<link>(?:https?://|\bwww\.)\S+)"
    r"|(?<![\w*$])(?P<handle>@@?\w+)"
    r"|(?<!\w)#(?P<tag>[^\W\d]\w*)"
    r"|(?P<word>(?<![^\W_])[^\W_](?:[._-][^\W_]){2,}(?![^\W_])"
    r"|\$?[^\W_]++(?:[*@$!]{1,8}[^\W_]++)*+(?:[*$]{1,8})?)"
)
CAPITAL = re.compile(r"_|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|(?<=[a-z]{3})(?=\d)")
EMPHASIS = re.compile(r"^(?:\*+|_+|~~)|(?:(?<!\*)\*{1,3}|_{1,3}|~~)(?=[.,!?:;]{0,9}$)")
REPEATED_MARK = re.compile(r"([^\w\s*])\1{3,}")


def normalise(texts: Texts) -> Words:
    posts = pc.replace_substring(as_arrow(texts), " &amp; ", " & ")  # most of the markup in tweets
    words = Words.of(where_found(f"{MAY_HAVE_MARKUP}|{MAY_BE_SPACED}", restore, posts))
    readings = read_words(words.distinct)

    # Of a run of handles, only the first stays.
    handles = pc.equal(readings, HANDLE).to_numpy(zero_copy_only=False)[words.indices]
    repeats = np.concatenate([[False], handles[1:] & handles[:-1], [False]])
    repeats[words.starts] = False
    return words.without(repeats[: len(handles)]).rewritten(readings)


def read_words(words: pa.Array) -> pa.Array:
    """Numbers stay as they are. Unlike words they seldom repeat, so Python is spared them."""
    is_text = pc.invert(pc.ascii_is_decimal(words))
    readings = list(READINGS.of_each(words.filter(is_text).to_pylist()))
    return pc.replace_with_mask(words, is_text, as_arrow(readings))


def where_found(pattern: str, change: Callable[[pa.Array], Texts], texts: pa.Array) -> pa.Array:
    """Change only the texts in which Arrow finds the pattern."""
    found = pc.match_substring_regex(texts, pattern)
    if not found.true_count:
        return texts
    return pc.replace_with_mask(texts, found, as_arrow(change(texts.filter(found))))


def restore(posts: pa.Array) -> pa.Array:
    """Sentence by sentence, so that Python does not search the whole of a long post."""

    def join_all(sentences: pa.Array) -> list[str]:
        return [SPACED.sub(join_spaced, sentence) for sentence in sentences.to_pylist()]

    split = pc.split_pattern(as_arrow(list(map(strip_markup, posts.to_pylist()))), ". ")
    sentences = where_found(MAY_BE_SPACED, join_all, split.flatten())
    lists = pa.ListArray.from_arrays(split.offsets, sentences)
    return pc.binary_join(lists, pa.scalar(". ", pa.large_string()))


def strip_markup(post: str) -> str:
    post = html.unescape(html.unescape(post))  # exports often escape twice
    return FORUM_TAG.sub("", INLINE_TAG.sub("", BLOCK_TAG.sub(" ", post)))


def join_spaced(match: re.Match[str]) -> str:
    letters = match[0].replace(" ", "").lower()
    if letters in ascii_lowercase:
        return match[0]
    if zipf(word := undisguise(letters)) > ORDINARY:
        return word
    pieces, all_known = segment(letters)
    # A scale or a list of grades stays as it is. A longer run is words, if with a name among them.
    return " ".join(pieces) if all_known or len(letters) >= 8 else match[0]


def read_word(word: str) -> str:
    """What one stretch of non-space stands for: any number of words."""
    if not word.isascii():
        word = INVISIBLE.sub(
            "", unicodedata.normalize("NFKC", name_emoji(word).translate(PLAIN_PUNCTUATION))
        )
    elif word.isalpha():
        return undisguise(word)
    if word[:1] in ("*", "_", "~"):
        word = EMPHASIS.sub("", word)
    return " ".join(PIECE.sub(read_piece, REPEATED_MARK.sub(r"\1\1\1", word)).lower().split())


READINGS = Memo(read_word)


def read_piece(match: re.Match[str]) -> str:
    if match["link"]:
        return f" {LINK}"
    if match["handle"]:
        return HANDLE
    if match["tag"]:
        return " " + " ".join(
            undisguise(part, in_hashtag=True) for part in CAPITAL.split(match["tag"])
        )
    return undisguise(match["word"])


def name_emoji(word: str) -> str:
    if max(word) < "\u203c":  # below the first emoji: spares most users the library's import
        return word
    import emoji

    def name(token: emoji.Token) -> str:
        if isinstance(token.value, str):
            return token.value
        label = (token.value.data or {}).get("en", "").strip(":")
        return f" ({re.sub(r'_?[a-z-]+_skin_tone', '', label).replace('_', ' ')}) "

    names = map(name, emoji.analyze(word, non_emoji=True, join_emoji=False))
    return "".join(text if len(text) > 1 else "".join(run) for text, run in groupby(names))
