"""HateCheck (Röttger et al. 2021), for auditing only: no model is ever trained on it."""

from pathlib import Path
from typing import TYPE_CHECKING

from affront.corpora.assets import Source
from affront.corpora.corpus import Corpus, read_table
from affront.corpora.meanings import Meaning, by_label
from affront.corpora.moderation import HATEFUL, NOT_HATEFUL
from affront.corpora.olid import HARMLESS, OFFENCE, OFFENSIVE

if TYPE_CHECKING:
    import pandas as pd

WORKING_HALF, REPORTED_HALF = "hatecheck-dev", "hatecheck-test"
COLUMNS = {"case_id": "id", "test_case": "text", "target_ident": "group"}


def read_hatecheck(path: Path) -> pd.DataFrame:
    """All the cases of one template fall in the same half."""
    cases = read_table(path, quoted=True, separator=",")
    is_odd = cases["templ_id"].astype(int) % 2 == 1
    cases = cases[[*COLUMNS, "functionality", "label_gold"]].rename(columns=COLUMNS)
    return cases.assign(split=is_odd.map({True: WORKING_HALF, False: REPORTED_HALF}))


HATECHECK = Corpus(
    "hatecheck",
    "HateCheck (Röttger et al. 2021)",
    "Templates",
    Source(("hatecheck/test_suite_cases.csv",), sample="audit/*"),
    read_hatecheck,
    splits=(WORKING_HALF, REPORTED_HALF),
    meanings={OFFENCE: Meaning("label_gold", {"hateful": OFFENSIVE, "non-hateful": HARMLESS})},
    implies=by_label("label_gold", {"hateful": HATEFUL, "non-hateful": NOT_HATEFUL}),
    details=("group", "functionality"),
)
