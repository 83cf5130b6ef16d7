"""Corpora of hate, or of one kind of it. A post that they pass may still be toxic."""

from affront.corpora.meanings import Meaning, Share
from affront.corpora.moderation import (
    HATEFUL,
    NO,
    NOT_HATEFUL,
    OFF,
    PROFANITY,
    THREAT,
    TOXICITY,
    UNKNOWN,
    YES,
)
from affront.corpora.readers import File, Reader, describe
from affront.corpora.splits import DEV

GAB = describe(
    "gab-hate-corpus",
    "Gab Hate Corpus (Kennedy et al. 2022)",
    "Gab",
    Reader(
        [File("gab-hate-corpus/ghc_train.tsv"), File("gab-hate-corpus/ghc_test.tsv", "test")],
        set_aside=DEV,
    ),
    Share("hd", "cv"),  # degrading, or a call to violence; vo is vulgar
    yes=HATEFUL,
    no=NOT_HATEFUL,
    finer={
        TOXICITY: Share("hd", "cv", "vo", yes=OFF, no=None),
        THREAT: Share("cv", no=None),
        PROFANITY: Share("vo", no=None),
    },
)
EDOS = describe(
    "edos",
    "EDOS (Kirk et al. 2023)",
    "Gab, Reddit",
    Reader(
        [File("edos/edos_labelled_aggregated.csv", None)],
        id="rewire_id",
        replace={r"\[USER\]": "@USER", r"\[URL\]": "URL"},
    ),
    Meaning("label_sexist", {"sexist": YES, "not sexist": NO}),
    yes=HATEFUL,
    no=UNKNOWN,  # it may attack another identity
    finer={
        THREAT: Meaning(
            "label_category",
            {
                "1. threats, plans to harm and incitement": YES,
                "2. derogation": NO,
                "3. animosity": NO,
                "4. prejudiced discussions": NO,
                "none": None,
            },
        )
    },
)
DYNAHATE = describe(
    "dynahate",
    "DynaHate (Vidgen et al. 2021)",
    "Written to fool models",
    Reader(
        [File("dynahate/db_dev.csv"), File("dynahate/db_test.csv", "test")],
        id="acl.id",
        tags=("type", ","),
        set_aside=DEV,
    ),
    Meaning("label", {"hate": YES, "nothate": NO}),
    yes=HATEFUL,
    no=NOT_HATEFUL,
    finer={THREAT: Share("threatening", no=None)},
)
HATEMOJI = describe(
    "hatemoji",
    "HatemojiBuild (Kirk et al. 2022)",
    "Written to fool models",
    Reader(
        [File("hatemoji/train.csv"), File("hatemoji/test.csv", "test")],
        tags=("type", ","),
        set_aside=DEV,
    ),
    Share("label_gold"),
    yes=HATEFUL,
    no=NOT_HATEFUL,
    finer={THREAT: Share("threateninglanguage", no=None)},
)
GAHD = describe(
    "gahd",
    "GAHD (Goldzycher et al. 2024)",
    "Written to fool models",
    Reader([File("gahd/gahd.csv", None)], id="gahd_id"),
    Share("label"),
    yes=HATEFUL,
    no=NOT_HATEFUL,
    languages=("de",),
)
FTR = describe(
    "ftr",
    "FTR (Vanetik and Mimoun 2022)",
    "Twitter",
    Reader(
        # Some tweets are cut short in the middle of a character.
        [File("ftr/FTR_new_labels.csv", encoding_errors="ignore")],
        text="tweet",
        id="id",
        set_aside=DEV | {"test": 10},
    ),
    Share("label"),
    yes=HATEFUL,
    no=UNKNOWN,  # racism only
    languages=("fr",),
)

ROWS = GAB, EDOS, DYNAHATE, HATEMOJI, GAHD, FTR
