"""Perspective's attributes, and our columns that stand for them."""

from affront.serve.refusals import Refusal
from affront.serve.service import TOXICITY

MAIN = {
    "TOXICITY": TOXICITY,
    "SEVERE_TOXICITY": "severe",
    "IDENTITY_ATTACK": "identity_attack",
    "INSULT": "insult",
    "PROFANITY": "profanity",
    "THREAT": "threat",
    "SEXUALLY_EXPLICIT": "sexual",
}
WITHOUT_COLUMN = """
    FLIRTATION ATTACK_ON_AUTHOR ATTACK_ON_COMMENTER INCOHERENT INFLAMMATORY LIKELY_TO_REJECT OBSCENE
    SPAM UNSUBSTANTIAL AFFINITY COMPASSION CURIOSITY NUANCE PERSONAL_STORY REASONING RESPECT
"""
COLUMNS = MAIN | {"TOXICITY_FAST": TOXICITY} | dict.fromkeys(WITHOUT_COLUMN.split())


def column_of(attribute: str) -> str | None:
    """A name that Perspective never had is a slip, and is refused."""
    name = attribute.partition("@")[0].removesuffix("_EXPERIMENTAL")  # TOXICITY@6 is a version
    if name not in COLUMNS:
        raise Refusal(400, f"Unknown requested attribute: {attribute}")
    return COLUMNS[name]
