"""Words that are disguised English in one post and another language's own in the next.

"taht" is a typo, or Turkish for a throne. Such a word carries both readings until its post is seen.
"""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from affront.text.english import ENGLISH, zipf
from affront.text.memo import Memo
from affront.text.words import Words

OPEN, OR, CLOSE = "\x01\x02\x03"  # no post still has these by the time its words are read
ALL_BUT_TYPED, ALL_BUT_ENGLISH = f"{OPEN}|{OR}.*?{CLOSE}", f"{OPEN}.*?{OR}|{CLOSE}"
# Handles, links and emoji's names are in English whatever the post is in.
WORD = re.compile(rf"@user|\burl\b|\([^(]*\)|{OR}.*?{CLOSE}|([^\W\d_]+(?:'[^\W\d_]+)?)")


def either(typed: str, english: str) -> str:
    return f"{OPEN}{typed}{OR}{english}{CLOSE}"


def english_lead(reading: str) -> int:
    """In whole hundredths, which add up exactly in any order."""
    return sum(round(100 * (zipf(word) - ENGLISH)) for word in WORD.findall(reading) if word)


LEADS = Memo(english_lead)


def settle(posts: Words) -> Words:
    """Keeps the English readings in English posts, and the words as typed in the others."""
    is_open = pc.match_substring(posts.distinct, OPEN)
    if not is_open.true_count:
        return posts
    places = np.flatnonzero(is_open.to_numpy(zero_copy_only=False)[posts.indices])
    rows, owners = np.unique(
        np.searchsorted(posts.starts, places, "right") - 1, return_inverse=True
    )
    context = posts.take(rows).trimmed()
    leads = np.fromiter(LEADS.of_each(context.distinct.to_pylist()), int)
    places = places[context.sums(leads)[owners] > 0]

    english = pc.replace_substring_regex(
        posts.distinct.take(posts.indices[places]), ALL_BUT_ENGLISH, ""
    )
    typed = pc.replace_substring_regex(posts.distinct.filter(is_open), ALL_BUT_TYPED, "")
    distinct = pc.replace_with_mask(posts.distinct, is_open, typed)
    indices = posts.indices.copy()
    indices[places] = len(distinct) + np.arange(len(places))
    return Words(pa.concat_arrays([distinct, english]), indices, posts.starts)
