"""The heads that all corpora of abuse share, and what their usual labels say about them."""

from affront.heads import Head

NOT, OFF = "NOT", "OFF"
NO, YES = "no", "yes"


def yes_or_no(name: str) -> Head:
    return Head(name, (NO, YES), positive=(YES,), pooling="max")


# Abuse of any kind, and swearing. An author at risk of self-harm is not toxic for that.
TOXICITY = Head("toxicity", (NOT, OFF), positive=(OFF,), pooling="max")
INSULT = yes_or_no("insult")
PROFANITY = yes_or_no("profanity")
THREAT = yes_or_no("threat")
IDENTITY_ATTACK = yes_or_no("identity_attack")
SEXUAL = yes_or_no("sexual")
SELF_HARM = yes_or_no("self_harm")
SEVERE = yes_or_no("severe")
CATEGORIES = INSULT, PROFANITY, THREAT, IDENTITY_ATTACK, SEXUAL, SELF_HARM, SEVERE
HEADS = TOXICITY, *CATEGORIES
# Those that the default model is known to read.
LANGUAGES = tuple("en ar da de el es fr hi it ko nl pl pt ru tr zh".split())  # noqa: SIM905

# What one label says of a post. A head that it leaves out is unknown.
Verdict = dict[Head, str]
TOXIC: Verdict = {TOXICITY: OFF}
HATEFUL: Verdict = {TOXICITY: OFF, IDENTITY_ATTACK: YES}
NOT_HATEFUL: Verdict = {IDENTITY_ATTACK: NO}  # it may still insult someone
NOT_ABUSIVE: Verdict = {TOXICITY: NOT, INSULT: NO, THREAT: NO, IDENTITY_ATTACK: NO, SEVERE: NO}
CLEAN: Verdict = NOT_ABUSIVE | {PROFANITY: NO}  # where the guidelines count any swearing
UNKNOWN: Verdict = {}
