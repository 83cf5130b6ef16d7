"""A comment's sentences, and where JavaScript would find them."""

import re
from itertools import accumulate, pairwise

SENTENCE_END = re.compile(r"""(?:(?<=[.!?…؟।])["'”’»)\]]*\s|[。！？]+[”」』）]*|\n)\s*""")


def sentences(text: str) -> list[str]:
    """They add up to the text: each keeps the space that follows it."""
    ends = {0, *(end.end() for end in SENTENCE_END.finditer(text)), len(text)}
    return [text[begin:end] for begin, end in pairwise(sorted(ends))]


def offsets(parts: list[str]) -> list[tuple[int, int]]:
    """Where each begins and ends, in UTF-16 units."""
    lengths = (len(part.encode("utf-16-le")) // 2 for part in parts)
    return list(pairwise(accumulate(lengths, initial=0)))
