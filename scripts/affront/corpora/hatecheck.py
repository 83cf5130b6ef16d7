"""HateCheck (Röttger et al. 2021), for auditing only: no model is ever trained on it."""

from pathlib import Path

import pandas as pd

from affront.corpora.parts import label_column

WORKING_HALF, REPORTED_HALF = "hatecheck-dev", "hatecheck-test"


def read_hatecheck(path: Path) -> pd.DataFrame:
    """All the cases of one template fall in the same half."""
    cases = pd.read_csv(path, dtype=str, na_filter=False)
    is_odd = cases["templ_id"].astype(int) % 2 == 1
    return pd.DataFrame(
        {
            "split": is_odd.map({True: WORKING_HALF, False: REPORTED_HALF}),
            "id": cases["case_id"],
            "text": cases["test_case"],
            label_column("a"): cases["label_gold"].map({"hateful": "OFF", "non-hateful": "NOT"}),
            "functionality": cases["functionality"],
            "group": cases["target_ident"],
        }
    )
