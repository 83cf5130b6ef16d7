"""Finding the part of a post that drove its score."""

import numpy as np

from affront.assessor import Assessor
from affront.models.outputs import SEPARATOR
from affront.rules import QUOTED, THREAT
from affront.text.normaliser import normalise
from affront.text.passages import clauses, pages
from affront.text.quotes import own_words
from affront.text.words import as_arrow

MOST_SEARCHED = 12_000  # characters of a post, for its worst clause


def passages(assessor: Assessor, posts: list[str], reasons: list[str | None]) -> list[str]:
    """For each post, the clause that by itself shows its first reason best, as it was typed."""
    lists = [(some or "").split(SEPARATOR) for some in reasons]
    firsts = [some[0] for some in lists]
    if assessor.sets_quotes_apart:
        posts = [
            post if QUOTED in some and some[0] in (QUOTED, THREAT) else own
            for post, own, some in zip(posts, own_words(posts).to_pylist(), lists, strict=True)
        ]
    # Clauses overlap and share few words, so a very long post is narrowed down first.
    if long := [at for at, post in enumerate(posts) if len(post) > MOST_SEARCHED]:
        found = worst(assessor, [pages(posts[at]) for at in long], [firsts[at] for at in long])
        narrowed = dict(zip(long, found, strict=True))
        posts = [narrowed.get(at, post) for at, post in enumerate(posts)]
    return worst(assessor, list(map(clauses, posts)), firsts)


def worst(assessor: Assessor, candidates: list[list[str]], reasons: list[str]) -> list[str]:
    """For each post, the one of its parts that scores highest for that reason."""
    parts = as_arrow([part for post in candidates for part in post])
    found = assessor.assess_whole(parts, normalise(parts))
    in_general = np.nan_to_num(found.columns["score"]) + found.flagged
    chosen, start = [], 0
    for post, reason in zip(candidates, reasons, strict=True):
        badness = found.columns[reason] if reason in assessor.rules.categories else in_general
        chosen.append(post[badness[start : start + len(post)].argmax()])
        start += len(post)
    return chosen
