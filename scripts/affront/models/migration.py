"""From the manifest of any release to today's. The folder itself is never changed."""

from typing import Any
from zlib import crc32

import msgspec
from msgspec.structs import replace

from affront.corpora.olid import OFFENCE, OLID
from affront.errors import AffrontError
from affront.heads import Head
from affront.models.manifest import FORMAT, Manifest, Passages

Raw = dict[str, Any]

# Format 1 kept these in the code.
TWEETS, PHRASES = Passages("tweet", 0.2, 1.0), Passages("phrase", 0.25, 1.25)
CARD = (
    "# A model for your labels\n\nIt tells apart: {}.\n\n{}\n\nThese figures hold for posts like "
    "the labelled ones. It has not been audited for bias.\n"
)


def current(raw: Raw) -> Manifest:
    if raw["format"] == 1:
        raw = from_format_1(raw)
    if raw["format"] != FORMAT:
        raise AffrontError(
            f"it has model format {raw['format']}, and this affront reads up to format {FORMAT}: "
            "upgrade affront"
        )
    return msgspec.convert(raw, Manifest)


def from_format_1(raw: Raw) -> Raw:
    """Its tasks were OLID's, WASSA's, or a user's one label column."""
    model, tasks = raw["recipe"]["model"], raw["tasks"]
    heads = [
        replace(OLID.heads.get(task, Head(task, ())), labels=raw["classes"][task]) for task in tasks
    ]
    heads[0] = replace(heads[0], **raw.get("decision", {}))
    passages = {"compact": TWEETS, "joint": TWEETS}
    if OFFENCE.name in tasks:
        passages["linear"] = PHRASES
    changes = {
        "format": 2,
        "recipe": recipe_from_format_1(raw["recipe"]),
        "heads": heads,
        "languages": OLID.languages if tasks[0] in OLID.heads or model == "head" else (),
        "passages": passages.get(model),
        "documents": documents_of_format_1(raw) if "findings" in raw else {},
    }
    return raw | msgspec.to_builtins(changes)


def documents_of_format_1(raw: Raw) -> dict[str, str | None]:
    """They had no checksums, but the model card's text is known, so an edit to it can be told."""
    (labels,) = raw["classes"].values()
    card = CARD.format(", ".join(labels), "\n\n".join(raw["findings"]))
    return {"README.md": f"{crc32(card.encode()):08x}", "report.html": None, "summary.tsv": None}


def recipe_from_format_1(recipe: Raw) -> Raw:
    def pretrained(pinned: str) -> Raw:
        name, _, revision = pinned.partition("@")
        return {"name": name, "revision": revision or None}

    readers = {
        "encoders": lambda names: list(map(pretrained, names)),
        "vectors": pretrained,
        "members": lambda members: list(map(recipe_from_format_1, members)),
        "teacher": recipe_from_format_1,
        "pretrained_as": recipe_from_format_1,
    }
    return recipe | {key: read(recipe[key]) for key, read in readers.items() if key in recipe}
