"""Decoding HTML's entities."""

import html
import re

# Eight digits are already past the last character, and html.unescape raises at 4,300.
LONG_NUMBER = re.compile(r"&#(?=[0-9]{9})0*([0-9]{1,8})[0-9]*")


def unescape(text: str) -> str:
    return html.unescape(LONG_NUMBER.sub(r"&#\1", text))
