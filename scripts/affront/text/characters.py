"""Reading characters as the plain ones that they stand for."""

import re
import unicodedata
from string import ascii_lowercase, ascii_uppercase

from affront.text.emojis import FLAG_LETTER, NAMES, TAG, name_emoji
from affront.text.english import PROFANITY, zipf
from affront.text.undisguise import ORDINARY

# UTF-8 that was read as Latin-1 or Windows-1252. A German ß is often followed by a quotation mark.
AS_LATIN_1 = {
    ord(character): byte
    for byte in range(0x80, 0xA0)
    for character in bytes([byte]).decode("cp1252", "ignore")
}
LATER_BYTE = f"[\x80-\xbf{''.join(map(chr, AS_LATIN_1))}]"
GARBLED = re.compile(f"(?:[Â-Þ]{LATER_BYTE}|[à-ï]{LATER_BYTE}{{2}}|[ð-ó]{LATER_BYTE}{{3}})+")

BRITISH_FLAG = "|".join(
    "🏴" + "".join(chr(0xE0000 + ord(letter)) for letter in f"gb{nation}\x7f")
    for nation in ("eng", "sct", "wls")
)
HIDDEN = re.compile(f"({BRITISH_FLAG})|([{TAG}]+)")
UNTAGGED = {0xE0000 + code: code for code in range(0x20, 0x80)}
BACKWARDS = re.compile("\u202e([ -~]+)")  # the right-to-left override

SMALL_CAPITAL = "ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘꞯʀꜱᴛᴜᴠᴡxʏᴢ"
BOXED = "\U0001f130-\U0001f189Ⓜ"
STYLED = SMALL_CAPITAL.replace("x", "") + BOXED
# Generators borrow two letters of living alphabets for the small capitals that fonts lack.
LETTERS = str.maketrans(SMALL_CAPITAL + "ғǫⓂ", ascii_lowercase + "fqM", "\ufe0f") | {
    first + number: letter
    for first in (0x1F130, 0x1F150, 0x1F170, 0x1F1E6)  # squared, in a disc, in a box, of flags
    for number, letter in enumerate(ascii_uppercase)
}
STYLED_RUN = re.compile(f"([{FLAG_LETTER}]+)|[ғǫ]?[{STYLED}][{STYLED}ғǫ\ufe0f]*")
BLOOD_TYPES_AND_SIGNS = "🅰🅱🅾🅿Ⓜ"  # emoji, unless they stand in a word
IN_WORD = re.compile(rf"[A-Za-z]|\W?(?![{BLOOD_TYPES_AND_SIGNS}])[{BOXED}Ⓐ-ⓩ]")

# Where restore_characters may have work to do, in a pattern that Arrow can search for.
MAY_BE_UNREADABLE = f"{GARBLED.pattern}|[{STYLED}{FLAG_LETTER}{TAG}\u202e]"

PLAIN_PUNCTUATION = str.maketrans("‘’‚′`´“”„–—", "''''''\"\"\"--")
# Controls, format characters, loose marks and the like; emoji are named before these go.
INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f\xad\u061c\u115f\u1160\u180e\u200b-\u200f\u202a-\u202e"
    "\u2060-\u206f\u2800\u3164\ufe00-\ufe0f\ufeff\ufffc\U000e0000-\U000e01ef"
    "\u0300-\u036f\u0488\u0489\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff\ufe20-\ufe2f]+"
)
ADDRESS = re.compile(r"@\w|https?://|www\.")
NFKC_SPAN = 256  # it takes quadratic time to sort a stack of marks


def restore_characters(post: str) -> str:
    """All that needs more than one word to read."""
    return post if post.isascii() else unstyle(reveal(ungarble(post)))


def ungarble(post: str) -> str:
    """ftfy judges the post. Its own repair is too slow on one that is garbled only in places."""
    if not GARBLED.search(post):
        return post
    from ftfy.badness import is_bad

    def decode(run: re.Match[str]) -> str:
        return run[0].translate(AS_LATIN_1).encode("latin-1").decode(errors="replace")

    return GARBLED.sub(decode, GARBLED.sub(decode, post)) if is_bad(post) else post  # often twice


def reveal(post: str) -> str:
    """Adds what is spelt in invisible tag characters, and what is shown from right to left."""
    parts = HIDDEN.split(post)
    hidden = [tags.translate(UNTAGGED) for tags in parts[2::3] if tags]
    del parts[2::3]
    turned = [text[::-1] for text in BACKWARDS.findall(post)]
    return " ".join(["".join(filter(None, parts)), *hidden, *turned])


def unstyle(post: str) -> str:
    """Small capitals, boxed letters and flag letters, which NFKC leaves as they are."""

    def read(run: re.Match[str]) -> str:
        letters = run[0].translate(LETTERS)
        if run[1]:
            return run[0] if are_flags(run[0], letters.lower()) else letters
        if len(letters) == 1 and run[0][0] in BLOOD_TYPES_AND_SIGNS:
            before, after = (
                post[max(0, run.start() - 2) : run.start()],
                post[run.end() : run.end() + 2],
            )
            return letters if IN_WORD.match(before[::-1]) or IN_WORD.match(after) else run[0]
        return letters

    return STYLED_RUN.sub(read, post)


def are_flags(run: str, spelt: str) -> bool:
    """Two flags often spell a word by chance. Half of one may be left where a post was cut."""
    if len(run) == 1 or spelt in PROFANITY or (len(run) not in (2, 4) and zipf(spelt) > ORDINARY):
        return False
    return all(len(NAMES[run[at : at + 2]]) == 1 for at in range(0, len(run) - 1, 2))


def plain_characters(word: str) -> str:
    if word.isalpha() and unicodedata.is_normalized("NFKC", word):
        return INVISIBLE.sub("", word)
    word = name_emoji(word).translate(PLAIN_PUNCTUATION)
    spans = [word[at : at + NFKC_SPAN] for at in range(0, len(word), NFKC_SPAN)]
    word = "".join([unicodedata.normalize("NFKC", span) for span in spans])
    # Within a word an invisible character is a disguise, but it ends a handle or a link.
    return INVISIBLE.sub(" " if ADDRESS.match(word) else "", word)
