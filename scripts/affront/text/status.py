"""Which posts can be scored at all."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from affront.text.normaliser import normalise
from affront.text.words import Words

STATUSES = ("ok", "empty", "not_english", "too_long", "unsupported_language")
LONGEST_POST = 200_000  # characters
SPREADSHEET_ERROR = (
    r"^\s*(Err:\d+|#(N/A|NV|(NAME|NOM|NOMBRE)\?"
    r"|(DIV/0|NULL|NUM|REF|VALUE|SPILL|CALC|ERROR|WERT|BEZUG|VALEUR)!))\s*$"
)
GONE = r"^\[(deleted|removed)\]$"  # what a forum's export has in place of a post


def readable(posts: pa.Array) -> tuple[np.ndarray, Words]:
    """Each post's place in STATUSES, and the normalised text of those that are ok."""
    posts = posts.fill_null("")
    too_long = pc.utf8_length(posts).to_numpy() > LONGEST_POST
    unread = pc.or_(
        pa.array(too_long), pc.match_substring_regex(posts, f"{SPREADSHEET_ERROR}|{GONE}")
    )
    normalised = normalise(pc.if_else(unread, "", posts) if unread.true_count else posts)
    empty = normalised.counts == 0
    status = np.select([too_long, empty], [STATUSES.index("too_long"), STATUSES.index("empty")])
    return status, normalised.filter(~empty)
