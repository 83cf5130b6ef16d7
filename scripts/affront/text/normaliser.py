"""The normaliser that joint, compact and linear share: lower-case text, with disguises undone.

Arrow splits a batch into words, and Python sees each distinct word once. Only the few posts with
markup, or letters that are garbled, styled or spaced out, are also handled whole.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from string import ascii_lowercase

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from affront.text.characters import MAY_BE_UNREADABLE, plain_characters, restore_characters
from affront.text.emojis import thin_emoji
from affront.text.english import segment, zipf
from affront.text.entities import unescape
from affront.text.false_friends import settle
from affront.text.markup import strip_markup
from affront.text.memo import Memo
from affront.text.undisguise import ORDINARY, as_english, undisguise
from affront.text.words import Texts, Words, as_arrow

Change = Callable[[pa.Array], pa.Array]

HANDLE, LINK = "@user", "url"  # as OLID has them

SPACED = re.compile(r"(?<!['’])\b[A-Za-z](?: [A-Za-z013457]){2,}\b")
# Looser than those, and so quick to compile, which Arrow does on every call.
MAY_BE_SPACED = r"\b\w \w \w\b"
MAY_HAVE_MARKUP = r"&#?\w+;|</?\w+[ />]|\[/?\w+[\]=]"

# Words that run on from a link, where what follows is not the rest of a path or a query.
AFTER_LINK = r"""(?:[,!)\]"<>|。、]|\.\.)[^\w\s]{0,3}[^\W\d_]{2}(?![^\s/=&%|]{0,80}+[/=&%|])"""
# Chinese, Japanese and Korean put no space after a link or a handle.
UNSPACED = "\u3040-\u9fff\uac00-\ud7a3"
# Python's \w leaves out the vowel signs of Arabic, of India's scripts and of Thai.
LETTER = r"[\w\u064b-\u065f\u0670\u0900-\u0963\u0971-\u0e4e]"
LONGEST_NAME = 4  # in those scripts; what is longer may have run on into the sentence
PIECE = re.compile(
    rf"(?P<link>(?:https?://|\bwww\.)(?:(?!{AFTER_LINK}|(?<=[A-Za-z0-9])[{UNSPACED}])\S)+)"
    rf"|(?<![\w*$])(?P<handle>@@?(?:[A-Za-z0-9_]++(?=[{UNSPACED}])"
    rf"|(?=[{UNSPACED}]{{{LONGEST_NAME + 1}}})|{LETTER}+))"
    rf"|(?<!\w)#(?P<tag>[^\W\d]{LETTER}*)"
    r"|(?P<word>(?<![^\W_])[^\W_](?:[._-][^\W_]){2,}(?![^\W_])"
    r"|\$?[^\W_]++(?:[*@$!]{1,8}[^\W_]++)*+(?:[*$]{1,8})?)"
)
CAPITAL = re.compile(r"_|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|(?<=[a-z]{3})(?=\d)")
EMPHASIS = re.compile(r"^(?:\*+|_+|~~)|(?:(?<!\*)\*{1,3}|_{1,3}|~~)(?=[.,!?:;]{0,9}$)")
MARKDOWN = r"\*\*\*?|__?|~~|\|\||`"
MAY_HAVE_MARKDOWN = re.compile(r"[*_~|`]")
MARKED_WORD = re.compile(
    rf"(?<![\w#@/*])(?:\*[^\W_]++\*|[^\W_]*+({MARKDOWN})[^\W_]++\1)"
    rf"(?:[^\W_]*+({MARKDOWN})[^\W_]++\2){{0,9}}[^\W_]*+(?![\w*])"
)
REPEATED_MARK = re.compile(r"([^\w\s*])\1{3,}")


def normalise(texts: Texts) -> Words:
    posts = pc.replace_substring(as_arrow(texts), " &amp; ", " & ")  # most of the markup in tweets
    posts = where_found(f"{MAY_HAVE_MARKUP}|{MAY_BE_SPACED}|{MAY_BE_UNREADABLE}", restore, posts)
    words = Words.of(where(may_be_mostly_emoji(posts), each(thin_emoji), posts))
    readings = read_words(words.distinct)

    # Of a run of handles, only the first stays.
    handles = pc.equal(readings, HANDLE).to_numpy(zero_copy_only=False)[words.indices]
    repeats = np.concatenate([[False], handles[1:] & handles[:-1], [False]])
    repeats[words.starts] = False
    words = settle(replace(words, distinct=readings).without(repeats[: len(handles)]))
    return words.rewritten(words.distinct)


def may_be_mostly_emoji(posts: pa.Array) -> pa.Array:
    """An emoji takes three bytes more than a letter. Fewer than this always have room."""
    characters = pc.utf8_length(posts).to_numpy()
    emoji = (pc.binary_length(posts).to_numpy() - characters) / 3
    return pa.array(emoji >= np.maximum(8, characters / 20))


def read_words(words: pa.Array) -> pa.Array:
    """Numbers stay as they are. Unlike words they seldom repeat, so Python is spared them."""
    is_text = pc.invert(pc.ascii_is_decimal(words))
    readings = list(READINGS.of_each(words.filter(is_text).to_pylist()))
    return pc.replace_with_mask(words, is_text, as_arrow(readings))


def each(change: Callable[[str], str]) -> Change:
    return lambda texts: as_arrow(list(map(change, texts.to_pylist())))


def where(chosen: pa.Array, change: Change, texts: pa.Array) -> pa.Array:
    if not chosen.true_count:
        return texts
    return pc.replace_with_mask(texts, chosen, change(texts.filter(chosen)))


def where_found(pattern: str, change: Change, texts: pa.Array) -> pa.Array:
    """Change only the texts in which Arrow finds the pattern."""
    return where(pc.match_substring_regex(texts, pattern), change, texts)


def in_sentences(pattern: str, change: Callable[[str], str], posts: pa.Array) -> pa.Array:
    """Change only the sentences that have the pattern: Python is slow to search a long post."""
    split = pc.split_pattern(posts, ". ")
    sentences = where_found(pattern, each(change), split.flatten())
    lists = pa.ListArray.from_arrays(split.offsets, sentences)
    return pc.binary_join(lists, pa.scalar(". ", pa.large_string()))


def restore(posts: pa.Array) -> pa.Array:
    posts = each(lambda post: unescape(unescape(post)))(posts)  # exports often escape twice
    posts = in_sentences(MAY_BE_UNREADABLE, restore_characters, posts)
    posts = each(strip_markup)(posts)
    return in_sentences(MAY_BE_SPACED, partial(SPACED.sub, join_spaced), posts)


def join_spaced(match: re.Match[str]) -> str:
    letters = match[0].replace(" ", "").lower()
    if letters in ascii_lowercase:
        return match[0]
    if zipf(word := as_english(letters)) > ORDINARY:
        return word
    pieces, all_known = segment(letters)
    # A scale or a list of grades stays as it is. A longer run is words, if with a name among them.
    return " ".join(pieces) if all_known or len(letters) >= 8 else match[0]


def read_word(word: str) -> str:
    """What one stretch of non-space stands for: any number of words."""
    if not (word.isascii() and word.isprintable()):
        word = plain_characters(word).replace("İ", "I")  # whose lower case would keep a loose dot
    if word.isalpha():
        return undisguise(word)
    if MAY_HAVE_MARKDOWN.search(word):
        word = MARKED_WORD.sub(unmarked, word)
        if word[:1] in ("*", "_", "~"):
            word = EMPHASIS.sub("", word)
    if " " in word:  # emoji's names, which repeat
        return " ".join(PARTS.of_each(word.split()))
    return read_part(word)


def read_part(part: str) -> str:
    return " ".join(PIECE.sub(read_piece, REPEATED_MARK.sub(r"\1\1\1", part)).lower().split())


READINGS, PARTS, PIECES = Memo(read_word), Memo(read_part), Memo(undisguise)


def unmarked(match: re.Match[str]) -> str:
    """Markdown around a part of a word. What spells no word may be a mask, or a name in code."""
    parts = [part for part in MAY_HAVE_MARKDOWN.split(match[0]) if part]
    word = "".join(parts)
    return word if len(parts) > 1 and len(word) > 2 and zipf(word.lower()) > ORDINARY else match[0]


def read_piece(match: re.Match[str]) -> str:
    if match["link"]:
        return f" {LINK} "
    if match["handle"]:
        return HANDLE
    if match["tag"]:
        return " " + " ".join(
            undisguise(part, in_hashtag=True) for part in CAPITAL.split(match["tag"])
        )
    return PIECES[match["word"]]
