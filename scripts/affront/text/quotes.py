"""Telling a post's own words from what it quotes in forum or mail markup.

Anyone can type the markup, so doubt goes against the author. An unclosed tag quotes nothing, and
a post that adds nothing to its quote but applause is all its own words.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from heapq import merge

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from affront.text.normaliser import HANDLE, LINK, normalise
from affront.text.words import Texts, as_arrow

Span = tuple[int, int]

# Looser than the patterns below, and so quick for Arrow to compile and to search for.
MAY_QUOTE = r"(?i)[>＞]|gt;|/quote\]|click to expand|[:：][ \t]*[\r\n]|--\s*[\r\n]|\nsent:"

LINE_BREAK = re.compile(r"(?i)\r\n?|<br ?/?>|</?p>")
ARROW = r"(?:>|＞|&(?:amp;)?gt;)"
# Not a face (>:( >_<), a spoiler (>!), a comparison (>= >5) or a link to a post (>>123).
QUOTED_LINE = re.compile(rf"(?m)^[ \t]*+{ARROW}++(?![:;_.!=<\d]|&lt;).*+")
GREENTEXT = re.compile(rf"(?im)^[ \t]*+{ARROW} ?(?:be me|[mt]fw|implying)\b")
TAG = re.compile(
    r"(?i)\[(?P<end_forum>/)?(?P<forum>quote)(?:[= ][^\[\]\n]{0,200}+)?\]"
    r"|(?:<|&lt;)(?P<end_html>/)?(?P<html>blockquote)(?: [^<>]{0,500}?)?(?:>|&gt;)"
    r"|(?P<xenforo>(?<= said:)|(?P<end_xenforo>click to expand(?:\.\.\.|…)))"
)
NAME = r"(?!.{0,80}\b(?:s?he|they|you) said:)(?:\S{1,60}+ ){1,3}"  # not "Look what he said:"
WROTE = (
    "schrieb|a écrit|escribió|escreveu|ha scritto|schreef|skrev|napisał|yazdı|пишет|писал|έγραψε"
    "|كتب|लिखा|写道|작성"
)
# "On Monday, Ann wrote:", "Ann said:", "Am Montag schrieb Ann:".
ATTRIBUTION = re.compile(
    rf"(?im)^ *+(?:(?:on .{{1,200}}\s|{NAME})(?:wrote|writes|said):"
    rf"|(?=.{{1,300}}+(?<=[:：])$).{{0,200}}?(?:{WROTE}).*+)"
)
# In mail, all that follows one of these is the earlier message, unless that is marked with >.
MAIL_HEADER = re.compile(
    r"(?im)^(?:(?P<attribution>on .{1,200}\swrote:)"
    r"|-{2,20} ?(?:original|forwarded) message ?-{2,20}"
    r"|(?P<fields>from: .{1,200}\n(?:sent|date): .{1,200})) *$"
)

APPLAUSE = (
    r"(?:all of |so much )?th(?:is|at)(?:'s| is)?|(?:i )?agreed?(?: with)?|what (?:s?he|they) said"
    "|well said|so|very|totally|exactly|indeed|absolutely|true|truth|facts?|right|correct|yes|yeah"
    "|yep|yup|ok|okay|same|ditto|seconded|amen|qft|based|bump|lol|lmao|rofl|kek|(?:ha)+h?|xd|[mt]fw"
    r"|sent from my \w+|ja|genau|oui|exactement|s[ií]|sim|exacto|esatto|tak|evet|aynen|да|ναι|نعم"
    "|हाँ|同意|对|맞아"
)
SAYS_NOTHING = re.compile(rf"(?<!\w)(?:{APPLAUSE}|{HANDLE}|{LINK}|[a-z])(?!\w)")
LETTER = re.compile(r"[^\W\d_]")
SYMBOL = re.compile("[©®\u203c-\u2bff\U0001f000-\U0001faff]")  # the normaliser would name emoji


@dataclass
class Replies:
    """The posts of a batch that quote something and have words of their own."""

    rows: np.ndarray
    own: pa.Array
    quoted: pa.Array


def own_words(posts: Texts) -> pa.Array:
    """Each post, less what it quotes."""
    posts = as_arrow(posts)
    replies = find_replies(posts)
    is_reply = np.isin(np.arange(len(posts)), replies.rows)
    return pc.replace_with_mask(posts, pa.array(is_reply), replies.own)


def find_replies(posts: pa.Array) -> Replies:
    may_quote = pc.match_substring_regex(posts, MAY_QUOTE).fill_null(False)
    rows = np.flatnonzero(may_quote.to_numpy(zero_copy_only=False))
    parts = [split(post) for post in posts.take(rows).to_pylist()]
    own, quoted = (as_arrow([part[side] for part in parts]) for side in (0, 1))
    is_reply = pc.binary_length(quoted).to_numpy() > 0
    if is_reply.any():
        is_reply[is_reply] = says_something(own.filter(is_reply))
    return Replies(rows[is_reply], own.filter(is_reply), quoted.filter(is_reply))


def says_something(own: pa.Array) -> np.ndarray:
    """An attribution is scored with the author's words, as it may be rude, but is no reply."""
    rest = [ATTRIBUTION.sub("", TAG.sub("", MAIL_HEADER.sub("", text))) for text in own.to_pylist()]
    read = normalise([SYMBOL.sub(" ", text) for text in rest]).texts().to_pylist()
    return np.array([bool(LETTER.search(SAYS_NOTHING.sub("", text))) for text in read])


def split(post: str) -> tuple[str, str]:
    """What lies outside its quotes, and what lies inside."""
    post = LINE_BREAK.sub("\n", post)
    lines = [] if GREENTEXT.search(post) else [line.span() for line in QUOTED_LINE.finditer(post)]
    own, quoted, at = [], [], 0
    for start, end in merge(lines, sorted(between_tags(post)), earlier_mail(post, lines)):
        if end > at:
            own.append(post[at:start])
            quoted.append(post[max(at, start) : end])
            at = end
    own.append(post[at:])
    return joined(own), joined([TAG.sub("", part).lstrip("> \t") for part in quoted])


def joined(parts: list[str]) -> str:
    return "\n".join(filter(None, map(str.strip, parts)))


def between_tags(post: str) -> Iterator[Span]:
    opened: dict[str, list[int]] = defaultdict(list)
    for tag in TAG.finditer(post):
        kind = next(kind for kind in ("forum", "html", "xenforo") if tag[kind] is not None)
        if not tag[f"end_{kind}"]:
            # The author typed the tag's attributes, so the normaliser has to see them.
            opened[kind].append(tag.end() if {" ", "="} & set(tag[0]) else tag.start())
        elif opened[kind]:
            yield opened[kind].pop(), tag.end()


def earlier_mail(post: str, quoted_lines: list[Span]) -> Iterator[Span]:
    for header in MAIL_HEADER.finditer(post):
        is_marked = quoted_lines and quoted_lines[-1][0] > header.end()
        if not (header["attribution"] and (is_marked or TAG.search(post, header.end()))):
            yield (header.start() if header["fields"] else header.end()), len(post)
        return
