"""OffensEval 2020 (Zampieri et al. 2020): OLID's first task, in four more languages."""

from dataclasses import replace

from affront.corpora.corpus import Corpus
from affront.corpora.meanings import Meaning
from affront.corpora.moderation import CLEAN, NO, YES
from affront.corpora.readers import File, Reader, describe
from affront.corpora.splits import DEV

COLUMNS = "id", "tweet", "subtask_a"


def answers(path: str) -> File:
    return File(path, names=("id", "subtask_a"), separator=",")


def offenseval(language: str, authors: str, domain: str, reader: Reader) -> Corpus:
    return describe(
        f"offenseval2020-{language}",
        f"OffensEval 2020 ({authors} 2020)",
        domain,
        replace(reader, text="tweet", id="id"),
        Meaning("subtask_a", {"OFF": YES, "NOT": NO}),
        no=CLEAN,
        languages=(language,),
    )


ARABIC = Reader(
    [
        File("offenseval2020-ar/offenseval-ar-training-v1.tsv", quoted=False),
        File("offenseval2020-ar/offenseval-ar-dev-v1.tsv", "dev", quoted=False),
        File(
            "offenseval2020-ar/offenseval-ar-test-v1.tsv",
            "test",
            quoted=False,
            labels=answers("offenseval2020-ar/offenseval-ar-labela-v1.csv"),
        ),
    ],
    replace={"<LF>": "\n"},
)
DANISH = Reader(
    [
        # Its last row has spaces for tabs, so it reads as a blank post.
        File("offenseval2020-da/offenseval-da-training-v1.tsv", quoted=False),
        File("offenseval2020-da/offenseval-da-test-v1.tsv", "test", quoted=False),
    ],
    set_aside=DEV,
)
GREEK = Reader(  # the only one whose tweets are quoted
    [
        File("offenseval2020-el/offenseval-greek-training-v1.tsv"),
        File(
            "offenseval2020-el/offenseval-gr-test-v1.tsv",
            "test",
            labels=answers("offenseval2020-el/offenseval-gr-labela-v1.csv"),
        ),
    ],
    set_aside=DEV,
)
TURKISH = Reader(
    [
        File("offenseval2020-tr/offenseval-tr-training-v1.tsv", names=COLUMNS, quoted=False),
        File(
            "offenseval2020-tr/offenseval-tr-testset-v1.tsv",
            "test",
            names=COLUMNS[:2],
            quoted=False,
            labels=answers("offenseval2020-tr/offenseval-tr-labela-v1.tsv"),
        ),
    ],
    set_aside=DEV,
)

ROWS = (
    offenseval("ar", "Mubarak et al.", "Twitter", ARABIC),
    offenseval("da", "Sigurbergsson and Derczynski", "Facebook, Reddit", DANISH),
    offenseval("el", "Pitenis et al.", "Twitter", GREEK),
    offenseval("tr", "Çöltekin", "Twitter", TURKISH),
)
