"""Emoji, as their names. The library is imported only for a post that may have one."""

import re
import unicodedata
from itertools import groupby

from affront.text.memo import Memo

# With the ligatures that stand for whole words, such as ﷺ and ㌖.
PICTOGRAPH = (
    "©®‼⁉™ℹⓂ\u2194-\u23ff\u25a0-\u27bf\u2934\u2935\u2b00-\u2bff\u3030\u303d\u3297\u3299"
    "\u3300-\u33ff\ufdfa\ufdfb\U0001f000-\U0001faff"
)
FLAG_LETTER = "\U0001f1e6-\U0001f1ff"
TAG = "\U000e0020-\U000e007f"
STYLE = "\ufe0e\ufe0f\U0001f3fb-\U0001f3ff"  # as text or as a picture; skin tones
# The library's own search takes quadratic time over a chain of joined emoji.
EMOJI = re.compile(
    rf"([{FLAG_LETTER}]{{2}}|[#*0-9]\ufe0f?\u20e3|[{PICTOGRAPH}]"
    rf"(?:[{STYLE}{TAG}]|\u200d[{PICTOGRAPH}]){{0,7}})"
)
SKIN_TONE = re.compile("_?[a-z-]+_skin_tone")

# Names can be forty times as long as the post. They may take this many bytes:
ALLOWED, ALLOWED_PER_CHARACTER = 200, 2
RUDE = "🖕💩🤬🤮🤡🔪🔫💣🍆🍑🐒🐵🦍🐷🐖🐀🗑"  # and these are named wherever they stand


def spell_out(picture: str) -> list[str]:
    """A name for each emoji in it. Any other character is read as it would be elsewhere."""
    from emoji import EMOJI_DATA

    if picture in EMOJI_DATA:
        label = SKIN_TONE.sub("", EMOJI_DATA[picture]["en"].strip(":"))
        return [f" ({label.replace('_', ' ')}) "]
    if len(picture) > 1:
        parts = picture.split("\u200d") if "\u200d" in picture else picture
        return [name for part in parts for name in NAMES[part]]
    return [] if picture in "\ufe0e\ufe0f" else [unicodedata.normalize("NFKC", picture)]


NAMES: Memo[list[str]] = Memo(spell_out)


def name_emoji(word: str) -> str:
    """A run of one emoji is named once."""
    if max(word) < "\u203c" or len(parts := EMOJI.split(word)) == 1:  # alone, © is no emoji
        return word
    names = [parts[0]]
    for picture, after in zip(parts[1::2], parts[2::2], strict=True):
        names += (*NAMES[picture], after)
    runs = groupby(filter(None, names))
    return "".join(text if len(text) > 1 else "".join(run) for text, run in runs)


def thin_emoji(post: str) -> str:
    """Less the emoji whose names would not fit: every model's time goes by the words it reads."""
    room, last = ALLOWED + ALLOWED_PER_CHARACTER * len(post), None
    for found in EMOJI.finditer(post):
        if (found.start(), found[0]) != last:
            room -= len("".join(NAMES[found[0]]).encode())
        if room < 0:
            kept, rest = post[: found.start()], post[found.start() :]
            return " ".join([kept, *EMOJI.split(rest)[::2], *(one for one in RUDE if one in rest)])
        last = found.end(), found[0]
    return post
