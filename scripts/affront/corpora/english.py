"""English corpora of abuse in general."""

from affront.corpora.meanings import Meaning, Share, by_label
from affront.corpora.moderation import (
    CLEAN,
    HATEFUL,
    IDENTITY_ATTACK,
    INSULT,
    NO,
    NOT_ABUSIVE,
    OFF,
    PROFANITY,
    SEVERE,
    SEXUAL,
    THREAT,
    TOXIC,
    TOXICITY,
    YES,
)
from affront.corpora.readers import File, Reader, describe
from affront.corpora.splits import DEV

JIGSAW_CATEGORIES = {
    INSULT: "insult",
    PROFANITY: "obscene",
    THREAT: "threat",
    IDENTITY_ATTACK: "identity_hate",
    SEVERE: "severe_toxic",
}
JIGSAW = describe(
    "jigsaw2018",
    "Jigsaw's Toxic Comment Classification (Wulczyn et al. 2017)",
    "Wikipedia talk",
    Reader(
        [
            File("jigsaw2018/part-1.csv"),
            File("jigsaw2018/part-2.zip", member="toxic_subset_10901.csv"),
            File("jigsaw2018/part-3.csv"),
            File("jigsaw2018/part-4.csv"),
            File("jigsaw2018/test.csv", "test", names=("comment_text", "toxic")),
        ],
        text="comment_text",
        averaged=("toxic", *JIGSAW_CATEGORIES.values()),  # the parts overlap
        set_aside=DEV,
    ),
    Share("toxic"),
    finer={head: Share(column) for head, column in JIGSAW_CATEGORIES.items()},
)
CIVIL = describe(
    "civil-comments",
    "Civil Comments (Borkan et al. 2019)",
    "News comments",
    Reader([File("civil-comments/sample.csv")], set_aside=DEV | {"test": 30}),
    Share("toxicity"),
    finer={
        INSULT: Share("insult"),
        PROFANITY: Share("obscene"),
        THREAT: Share("threat"),
        IDENTITY_ATTACK: Share("identity_attack"),
        SEXUAL: Share("sexual_explicit"),
        SEVERE: Share("severe_toxicity"),
    },
)
TOXIC_SPANS = describe(
    "toxic-spans",
    "Toxic Spans (Pavlopoulos et al. 2021)",
    "News comments",
    Reader(
        [
            File("toxic-spans/tsd_train.csv"),
            File("toxic-spans/tsd_trial.csv", "dev"),
            File("toxic-spans/tsd_test.csv"),
        ]
    ),
    # Every post is toxic, so it has no task of its own.
    finer={TOXICITY: Meaning("split", {"train": OFF, "dev": OFF})},
)
CAD = describe(
    "cad",
    "CAD (Vidgen et al. 2021)",
    "Reddit",
    Reader(
        [File(f"cad/cad_v1_1_{split}.tsv", split) for split in ("train", "dev", "test")],
        id="id",
        replace={r" *\[linebreak\] *": "\n"},
        tags=("labels", ","),
    ),
    Share("IdentityDirectedAbuse", "AffiliationDirectedAbuse", "PersonDirectedAbuse"),
    finer={IDENTITY_ATTACK: Share("IdentityDirectedAbuse")},
)
HATEXPLAIN = describe(
    "hatexplain",
    "HateXplain (Mathew et al. 2021)",
    "Twitter, Gab",
    Reader(
        [
            File(f"hatexplain/{name}.json", split, names=("text", "label"))
            for name, split in (("train", "train"), ("val", "dev"), ("test", "test"))
        ],
        replace={"<user>": "@USER"},
    ),
    Meaning("label", {"hatespeech": YES, "offensive": YES, "normal": NO}),
    finer=by_label("label", {"hatespeech": HATEFUL, "offensive": TOXIC, "normal": NOT_ABUSIVE}),
)
SBIC = describe(
    "sbic",
    "SBIC (Sap et al. 2020)",
    "Social media",
    Reader(
        [File("sbic/SBIC.v2.agg.dev.csv"), File("sbic/SBIC.v2.agg.tst.csv", "test")],
        text="post",
        set_aside=DEV,
    ),
    Share("offensiveYN"),
    finer={SEXUAL: Share("sexYN")},
)
ABUSIVE = "is_abuse.-1", "is_abuse.-2", "is_abuse.-3"  # mildly to very strongly; 0 is ambiguous
CONVABUSE = describe(
    "convabuse",
    "ConvAbuse (Cercas Curry et al. 2021)",
    "Chatbots",
    Reader(
        [File("convabuse/ConvAbuseEMNLPfull.csv")],
        text="user",
        averaged=(*ABUSIVE, "type.sex_harassment"),  # it has a row for each annotator
        set_aside=DEV | {"test": 15},
    ),
    Share(*ABUSIVE),
    finer={SEXUAL: Share("type.sex_harassment", no=None)},  # not all that is sexual harasses
)
CONDA = describe(
    "conda",
    "CONDA (Weld et al. 2021)",
    "Game chat",
    Reader(
        [File("conda/CONDA_train.csv"), File("conda/CONDA_valid.csv", "test")],
        text="utterance",
        id="Id",
        replace={r" *\[SEPA\] *": "\n"},
        set_aside=DEV,
    ),
    # Explicit and implicit toxicity, against calls to action and the rest.
    Meaning("intentClass", {"E": YES, "I": YES, "A": NO, "O": NO}),
)
DAVIDSON = describe(
    "davidson2017",
    "Hate Speech and Offensive Language (Davidson et al. 2017)",
    "Twitter",
    Reader([File("davidson2017/labeled_data.csv")], text="tweet", set_aside=DEV),
    Meaning("class", {"0": YES, "1": YES, "2": NO}),
    finer=by_label("class", {"0": HATEFUL, "1": TOXIC, "2": CLEAN}),
)
GOEMOTIONS = describe(  # text for a teacher: it is not all harmless
    "goemotions",
    "GoEmotions (Demszky et al. 2020)",
    "Reddit",
    Reader(
        [File("goemotions/train.tsv", names=("text", "emotions", "id"))], id="id", set_aside=DEV
    ),
)

ROWS = JIGSAW, CIVIL, TOXIC_SPANS, CAD, HATEXPLAIN, SBIC, CONVABUSE, CONDA, DAVIDSON, GOEMOTIONS
