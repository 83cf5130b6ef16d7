"""Taking HTML and BBCode out of a post, and keeping whatever a person wrote inside the tags."""

import re

from affront.text.english import PROFANITY

# Only real tags go: "<idiot>" is something that a person wrote.
INLINE = "a|b|i|u|s|em|strong|span|font|sub|sup|del|mark|code|abbr"
BLOCK = r"br|p|div|li|ul|ol|blockquote|h\d|tr|td|pre|img"
FORUM = "b|i|u|s|color|size|url|quote|spoiler"
HTML_TAG = re.compile(
    rf"(?i)</?(?:{INLINE}|(?P<block>{BLOCK}))(?P<attributes> [\w-]++=[^<>]*+| ?/?)>"
)
FORUM_TAG = re.compile(rf"(?i)\[/?(?P<attributes>(?:{FORUM})=[^\[\]]*+)\]|\[/?(?:{FORUM})\]")
ATTRIBUTE = re.compile(r"""(?:^|(?<=["'])|\s)([\w-]++)=("[^"]*+"|'[^']*+'|)""")
SWITCH = re.compile(r" (?:download|hidden|nowrap)\b")  # these take no value

# What a tag's attribute holds, by its name. Any other attribute is read, with its name.
CAPTIONS = re.compile("title|alt|aria-label|spoiler")
LISTS = re.compile("class|rel|style|face|srcset|sizes")
SETTINGS = re.compile(
    "href|src|url|cite|id|name|target|type|role|lang|dir|translate|color|bgcolor|size|width|height"
    r"|v?align|border|clear|start|value|colspan|rowspan|tabindex|loading|decoding|draggable"
    r"|hreflang|referrerpolicy|spellcheck|contenteditable|itemprop|on(?:click|load|error)|\w+-.+"
)
ONE_VALUE = re.compile(r"\s*+[^\s(]*+(?:\([\d\s,.%]*+\))?\s*+")  # red, rgb(0, 0, 0)
AUTHOR = re.compile(r"\s*+\S*+(?:\s++\w++:\s*+\w++,?)*+\s*+")  # ann, post: 12, member: 3
KEYWORD = re.compile(  # words that do stand side by side in a list
    r"(?i)\b(?:no(?:follow|opener|referrer|ne)|roman|sans|solid|auto|normal|center"
    r"|\d+(?:p[xt]|r?em)?)\b"
)
PHRASE = re.compile(r"(?<![^\s:])[\w*'@$]++(?:\s++[\w*'@$]++(?![-:(])){2,}")


def strip_markup(post: str) -> str:
    """What the tags said goes at the end, since a tag may stand in the middle of a word."""
    said: list[str] = []

    def remove(tag: re.Match[str]) -> str:
        if "=" in (attributes := tag["attributes"] or ""):
            said.extend(written_in(attributes))
        return " " if tag.groupdict().get("block") else ""

    shown = FORUM_TAG.sub(remove, HTML_TAG.sub(remove, post))
    return " ".join([shown, *said])


def written_in(attributes: str) -> list[str]:
    parts, said = ATTRIBUTE.split(attributes), []
    for name, quoted, rest in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        bare = SWITCH.sub("", rest).strip(" /")  # up to the next name
        said += (
            [written(name.lower(), quoted[1:-1]), bare] if quoted else [written(name.lower(), bare)]
        )
    return said


def written(name: str, value: str) -> str:
    """The part of an attribute that is no setting: a value that does not fit its name is prose."""
    if CAPTIONS.fullmatch(name):
        return value
    if name == "quote":
        return "" if AUTHOR.fullmatch(value) else value
    if value.lower() in PROFANITY:
        return value
    if LISTS.fullmatch(name):
        return " ".join(PHRASE.findall(KEYWORD.sub(";", value)))
    if SETTINGS.fullmatch(name):
        return "" if ONE_VALUE.fullmatch(value) else value
    return f"{name} {value}" if len(name) > 1 else value
