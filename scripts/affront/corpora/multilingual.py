"""Corpora of abuse in general, in other languages than English."""

from affront.corpora.meanings import Meaning, Share, by_label
from affront.corpora.moderation import (
    CLEAN,
    HATEFUL,
    INSULT,
    NO,
    PROFANITY,
    TOXIC,
    YES,
)
from affront.corpora.readers import File, Reader, describe
from affront.corpora.splits import DEV

JIGSAW = describe(
    "jigsaw-multilingual",
    "Jigsaw's Multilingual Toxic Comment Classification (2020)",
    "Wikipedia talk",
    Reader(
        [File("jigsaw-multilingual/validation.csv")],
        text="comment_text",
        id="id",
        rename={"lang": "language"},
        set_aside=DEV,
    ),
    Share("toxic"),
    languages=("es", "it", "tr"),
)
JIGSAW_TRANSLATED = describe(
    "jigsaw-mt-sample",
    "Jigsaw's comments, translated by ModelFront",
    "Wikipedia talk, by machine",
    Reader(
        [
            File(f"jigsaw-mt-sample/train_en.{language}.tsv", quoted=False, language=language)
            for language in ("es", "it")
        ],
        text="comment_text",
        # A spreadsheet left error codes for some posts, and quoted others without closing them all.
        replace={r"^Err:\d+$": "", r'^"+|"+$': "", r'""+': '"'},
        set_aside=DEV,
        split_by="Unnamed: 0",  # the English comment, so that its two translations fall together
    ),
    Share("toxic"),
    languages=("es", "it"),
)
TOLD_BR = describe(
    "told-br",
    "ToLD-Br (Leite et al. 2020)",
    "Twitter",
    Reader(
        [
            File("told-br/1annotator.zip", split, member=f"1annotator/ptbr_{name}_1annotator.csv")
            for name, split in (("train", "train"), ("validation", "dev"), ("test", "test"))
        ]
    ),
    Share("toxic"),
    languages=("pt",),
)
OFFENDES = describe(
    "offendes",
    "OffendES (Plaza-del-Arco et al. 2021)",
    "YouTube, Instagram, Twitter",
    Reader(
        [File("offendes/training_set.tsv"), File("offendes/test_set.tsv", "test")],
        text="comment",
        id="comment_id",
        set_aside=DEV,
    ),
    Meaning("label", {"OFP": YES, "OFG": YES, "NOE": NO, "NO": NO}),
    finer=by_label(
        "label",
        {
            "OFP": TOXIC | {INSULT: YES},  # aimed at a person
            "OFG": HATEFUL,  # at a group
            "NOE": {PROFANITY: YES, INSULT: NO},  # expletives that its annotators took as harmless
            "NO": CLEAN,
        },
    ),
    languages=("es",),
)
MLMA = [
    describe(
        f"mlma-{language}",
        "MLMA (Ousidhoum et al. 2019)",
        "Twitter",
        Reader(
            [File("mlma/hate_speech_mlma.zip", member=f"hate_speech_mlma/{language}_dataset.csv")],
            text="tweet",
            id="HITId",
            tags=("sentiment", "_"),
            set_aside=DEV | {"test": 10},
        ),
        Share("abusive", "disrespectful", "fearful", "hateful", "offensive"),  # all but "normal"
        languages=(language,),
    )
    for language in ("ar", "fr")
]
GERMEVAL_2018 = describe(
    "germeval2018",
    "GermEval 2018 (Wiegand et al. 2018)",
    "Twitter",
    Reader(
        [
            File(
                f"germeval2018/germeval2018.{name}.txt",
                split,
                names=("text", "coarse", "fine"),
                quoted=False,
            )
            for name, split in (("training", "train"), ("test", "test"))
        ],
        replace={r" *\|LBR\| *": "\n"},
        set_aside=DEV,
    ),
    Meaning("coarse", {"OFFENSE": YES, "OTHER": NO}),
    finer=by_label(
        "fine",
        {
            "ABUSE": TOXIC | {INSULT: YES},  # its guidelines call this a stronger kind of insult
            "INSULT": TOXIC | {INSULT: YES},
            "PROFANITY": TOXIC | {PROFANITY: YES, INSULT: NO},
            "OTHER": CLEAN,
        },
    ),
    languages=("de",),
)
GERMEVAL_2021 = describe(
    "germeval2021",
    "GermEval 2021 (Risch et al. 2021)",
    "Facebook",
    Reader(
        [
            File("germeval2021/GermEval21_TrainData.csv"),
            File("germeval2021/GermEval21_TestData.csv", "test"),
        ],
        text="comment_text",
        id="comment_id",
        set_aside=DEV,
    ),
    Share("Sub1_Toxic"),
    languages=("de",),
)
COLD = describe(
    "cold",
    "COLD (Deng et al. 2022)",
    "Zhihu, Weibo",
    Reader([File("cold/train.csv"), File("cold/test.csv", "test")], text="TEXT", set_aside=DEV),
    Share("label"),
    languages=("zh",),
)
KOCOHUB = describe(
    "kocohub",
    "BEEP! (Moon et al. 2020)",
    "News comments",
    Reader(
        [File("kocohub/train.tsv"), File("kocohub/dev.tsv", "test")], text="comments", set_aside=DEV
    ),
    Meaning("hate", {"hate": YES, "offensive": YES, "none": NO}),
    languages=("ko",),
)
APEACH = describe(
    "apeach",
    "APEACH (Yang et al. 2022)",
    "Written by a crowd",
    Reader([File("apeach/test.csv")], set_aside=DEV | {"test": 10}),
    Meaning("class", {"Spoiled": YES, "Default": NO}),
    languages=("ko",),
)

ROWS = (
    *(JIGSAW, JIGSAW_TRANSLATED, TOLD_BR, OFFENDES, *MLMA),
    *(GERMEVAL_2018, GERMEVAL_2021, COLD, KOCOHUB, APEACH),
)
