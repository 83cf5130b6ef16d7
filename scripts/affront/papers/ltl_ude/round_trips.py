"""The LTL-UDE authors' own round trips through Google Translate."""

import html
import re
from pathlib import Path

from affront.corpora.corpus import read_table

MANGLED_HANDLE = re.compile(r"(?:@ ?)?(?:USER)+")  # the Arabic trip lost many an @


def read_round_trips(path: Path) -> dict[str, str]:
    """Paraphrases by post id. They cover dev ids too, so the caller picks the training ones."""
    table = read_table(path, ["id", "text", "label"])
    return {
        post: MANGLED_HANDLE.sub("@USER", html.unescape(text))
        for post, text in zip(table["id"], table["text"], strict=True)
    }
