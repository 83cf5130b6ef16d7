"""The classes that a recipe can name. Each is imported only when it is needed."""

# For training, and for scoring unless SCORED_BY has a lighter one.
TRAINED_BY = {
    "majority": "affront.models.majority:Majority",
    "head": "affront.models.probe:Probe",
    "linear": "affront.training.linear:TrainableLinear",
    "compact": "affront.training.neural.compact:TrainableCompact",
    "moderator": "affront.training.moderation.moderator:Moderator",
    "joint": "affront.training.neural.joint:Joint",
    "transformer": "affront.training.neural.transformer:Transformer",
    "toxic_bert": "affront.training.peers.toxic_bert:ToxicBert",
    "profanity_check": "affront.training.peers.profanity_check:ProfanityCheck",
    "shipped": "affront.training.peers.shipped:Shipped",
    "average": "affront.models.average:Average",
    "lexicon": "affront.papers.ltl_ude.lexicon:Lexicon",
    "shallow": "affront.papers.ltl_ude.shallow:Shallow",
    "vote": "affront.papers.ltl_ude.vote:Vote",
    "gru": "affront.papers.utfpr.gru:Gru",
}
SCORED_BY = TRAINED_BY | {
    "linear": "affront.models.linear:Linear",
    "compact": "affront.models.compact:Compact",
    "moderator": "affront.models.compact:Compact",
}


def module_of(model: str, classes: dict[str, str] = TRAINED_BY) -> str:
    """Any other name is a user's own "package.module:Class"."""
    return classes.get(model, model).partition(":")[0]
