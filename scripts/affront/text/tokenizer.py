"""Tweet tokenization that behaves as the ARK tokenizer (Gimpel et al. 2011) does.

Some spans are kept whole: links, emoticons, numbers, runs of punctuation. Whatever lies between
them splits at spaces only. Every repeat in the patterns is bounded or cannot be entered twice, so
the time taken is linear in the length of the text.
"""

import re
from functools import lru_cache

from affront.text.entities import unescape


def either(*patterns: str) -> str:
    return f"(?:{'|'.join(patterns)})"


_EYES = "[:=;]"
_NOSE = r"(?:-|[^a-z0-9 ])??"
_AT_WORD_END = r"(?=\W|$|rt)"
_MOUTH = either(
    rf"[pd3]{{1,40}}{_AT_WORD_END}",
    rf"(?:o{{1,40}}|/{{1,40}}|\\{{1,40}}|v{{1,40}}|s{{1,40}}|\|{{1,40}}){_AT_WORD_END}",
    r"[(\[{]+",
    r"[)\]}]+",
)
_LEADING_MOUTH = either(r"[(\[{]{1,40}", r"[)\]}]{1,40}", r"[ov/\\|]{1,40}", "s{1,40}")
_REVERSED_FACE = rf"(?<![^ ]){_LEADING_MOUTH}{_NOSE}{_EYES}(?:<|&lt;)?"
_EYE = r"[♥0ov°t$x;@ʘ•^¬*]"
_UPRIGHT_FACE = either(
    rf"(?P<eye>{_EYE})(?:\.|[_-]{{1,40}})(?P=eye)",
    r"\.[_-]{1,40}\.",
    "--['\"]",
    r"(?:<|&lt;|>|&gt;)[._-]{1,40}(?:<|&lt;|>|&gt;)",
)
_EMOTICON = either(
    rf"(?:>|&gt;)?{_EYES}{_NOSE}{_MOUTH}", _REVERSED_FACE, _UPRIGHT_FACE, "[>^=-]_{1,40}[<^=-]"
)

_ENTITY = "&(?:amp|lt|gt|quot);"
# Any two letters may be a country, bar the commonest words that are not: "won.he" is no link.
_TOP_DOMAIN = "(?:com|org|edu|gov|net|mil|biz|info|int|mobi|name|pro|(?!he|we|if|of|on)[a-z]{2})"
_LINK_START = either(
    "https?://",
    r"\bwww\.",
    rf"\b(?:[a-z0-9-]{{1,63}}\.){{1,4}}{_TOP_DOMAIN}(?=\W|$)",
)
_PUNCTUATION = "'\"“”‘’.?!…,:;"
_LINK_REST = rf"(?:(?!\.\.)[{_PUNCTUATION}]{{0,9}}+[^ <>{_PUNCTUATION}]++)*+"
_EMAIL = r"(?<!\w)[a-z0-9._%+-]{1,64}@[a-z0-9.-]{1,255}\.[a-z]{2,4}(?!\w)"

_BEFORE_BREAK = rf"(?=$| |[“\"?!,:;]|{_ENTITY})"
_ABBREVIATION = either(
    rf"(?:[a-z]\.){{2,40}}{_BEFORE_BREAK}",
    rf"[^a-z](?:[a-z]\.){{1,40}}[a-z]{_BEFORE_BREAK}",
    r"\b(?:mrs?|ms|dr|sr|jr|rep|sen|st)\.",
)
_ARROW = "(?:<{0,40}[-―—=]{0,40}>+|<+[-―—=]*>*|[←-⇿]+)"

KEPT_WHOLE = re.compile(
    either(
        "(?:<{1,40}/?3+)+",
        _LINK_START + _LINK_REST,
        _EMAIL,
        r"\d{1,40}(?::\d+){1,2}",
        r"(?<!\d)\d{1,3}(?:,\d{3}){1,12}(?![,\d])",
        r"[$£€¥]?\d{1,40}(?:\.\d+)+%?",
        _EMOTICON,
        _ARROW,
        _ENTITY,
        "['\"“”‘’]+|[.?!,…]+|[:;]+",
        _ABBREVIATION,
        "--+|[―—~–=]",
        "[♫♪]+|[★☆]+|[♥❤♡]+|[☹-☻]+|[\ue001-\uebbb]+",
        f"[^ {_PUNCTUATION}]{{1,80}}+(?:['’′][^ {_PUNCTUATION}]*)+",
        r"#\w+",
        r"[@＠]\w+",
    ),
    re.ASCII,
)

# Brackets and quotes come off a word's edges, and stay inside it: (this) but th*s.
_EDGE = r"['\"“”‘’«»{}()\[\]*&]"
_OPENING = re.compile(rf"(?<![^ :;.,])({_EDGE}++)(?=[a-z0-9])")
_CLOSING = re.compile(rf"(?<=[a-z0-9])({_EDGE}++)(?=[ :;.,]|$)")
_SPACES = re.compile(r"[ \t-\r\xa0\u1680\u2000-\u200a\u202f\u205f\u3000]+")


def tokenize(text: str) -> list[str]:
    """Lower-case a post and split it into tokens."""
    tokens: list[str] = []
    for chunk in _SPACES.split(text.lower()):
        if chunk.isalpha():
            tokens.append(chunk)
        else:
            tokens += split_chunk(chunk)
    return tokens


@lru_cache(1 << 16)
def split_chunk(chunk: str) -> tuple[str, ...]:
    spaced = _CLOSING.sub(r" \1", _OPENING.sub(r"\1 ", f" {chunk}"))
    return tuple(filter(None, KEPT_WHOLE.sub(r" \g<0> ", spaced).split(" ")))


def tokens_view(text: str) -> list[str]:
    """A post as the models read it: OLID still has its HTML entities."""
    return tokenize(unescape(text))
