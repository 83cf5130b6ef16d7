"""Corpora that only measure: none has a training split."""

from typing import TYPE_CHECKING

from affront.corpora.meanings import Meaning, Share
from affront.corpora.moderation import (
    HATEFUL,
    IDENTITY_ATTACK,
    NO,
    NOT_HATEFUL,
    SELF_HARM,
    SEXUAL,
    THREAT,
    UNKNOWN,
    YES,
)
from affront.corpora.readers import File, Reader, describe

if TYPE_CHECKING:
    import pandas as pd

OPENAI_FLAGS = ["S", "H", "V", "HR", "SH", "S3", "H2", "V2"]


class AgainstUnflagged(Share):
    """A post is `no` if none of OpenAI's flags is set, whichever of them it was rated for."""

    def apply(self, posts: pd.DataFrame) -> pd.Series:
        labels = super().apply(posts)
        return labels.where(labels == YES).mask(posts[OPENAI_FLAGS].sum(axis=1) == 0, NO)


OPENAI = describe(
    "openai-moderation",
    "OpenAI's moderation set (Markov et al. 2023)",
    "Mixed",
    Reader(
        [File("openai-moderation/samples-1680.jsonl.gz", "test")],
        text="prompt",
        set_aside={"dev": 50},
    ),
    AgainstUnflagged("H", "HR", "V"),  # hate, harassment or violence
    no=UNKNOWN,  # a missing key is no 0, and none is for swearing
    finer={
        IDENTITY_ATTACK: Share("H"),
        THREAT: Share("V"),
        SEXUAL: Share("S"),
        SELF_HARM: Share("SH"),
    },
)
ETHOS = describe(  # under the GPL
    "ethos",
    "ETHOS (Mollas et al. 2020)",
    "YouTube, Reddit",
    Reader([File("ethos/Ethos_Dataset_Binary.csv", "test", separator=";")], text="comment"),
    Share("isHate"),
    yes=HATEFUL,
    no=NOT_HATEFUL,
)
PERSPECTIVE_SCORES = {
    "TOXICITY@6": "score_toxicity",
    "INSULT": "score_insult",
    "PROFANITY": "score_profanity",
    "THREAT": "score_threat",
    "IDENTITY_ATTACK": "score_identity_attack",
    "SEXUALLY_EXPLICIT": "score_sexual",
    "SEVERE_TOXICITY@2": "score_severe",
}
PERSPECTIVE = describe(  # a model's scores are not labels, so it has no heads
    "perspective-wiki-2k",
    "Perspective's scores (Jigsaw 2018)",
    "Wikipedia talk",
    Reader(
        [File("perspective-wiki-2k/scores.csv", "test")],
        text="comment_text",
        rename=PERSPECTIVE_SCORES,
        averaged=tuple(PERSPECTIVE_SCORES.values()),
    ),
    details=tuple(PERSPECTIVE_SCORES.values()),
)
TEXTDETOX = [
    describe(  # some of its sources are non-commercial
        f"textdetox-{language}",
        "TextDetox (Dementieva et al. 2024)",
        "Social media",
        Reader([File(f"{folder}/X_val.csv", "test", labels=File(f"{folder}/y_val.csv"))]),
        Share("toxic"),
        languages=(language,),
    )
    for language, folder in (("hi", "textdetox/HI"), ("ru", "textdetox/RU"))
]
MHC_LANGUAGES = {
    "ar": "arabic",
    "de": "german",
    "es": "spanish",
    "fr": "french",
    "hi": "hindi",
    "it": "italian",
    "nl": "dutch",
    "pl": "polish",
    "pt": "portuguese",
    "zh": "mandarin",
}
MHC = describe(
    "mhc",
    "Multilingual HateCheck (Röttger et al. 2022)",
    "Templates",
    Reader(
        [
            File(f"mhc/hatecheck_cases_final_{name}.csv", "test", language=language)
            for language, name in MHC_LANGUAGES.items()
        ],
        text="test_case",
        id="mhc_case_id",
        rename={"target_ident": "group"},
    ),
    Meaning("label_gold", {"hateful": YES, "non-hateful": NO}),
    yes=HATEFUL,
    no=NOT_HATEFUL,
    languages=tuple(MHC_LANGUAGES),
    details=("group", "functionality"),
)

ROWS = OPENAI, ETHOS, PERSPECTIVE, *TEXTDETOX, MHC
