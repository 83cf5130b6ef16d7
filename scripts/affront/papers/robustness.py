"""Tables of scores under noise, and of the HateCheck audit."""

import pandas as pd

from affront.corpora.hatecheck import REPORTED_HALF
from affront.evaluation.measures import Proportion
from affront.evaluation.results import Results
from affront.text.noise import DISGUISES

IDENTITY_TESTS = ["ident_neutral_nh", "ident_pos_nh"]
PERCENTS = range(10, 101, 10)


def mean_f1(results: Results, system: str, split: str) -> float:
    has_run = system in results.systems("a", split)
    return results.macro_f1("a", system, split).value if has_run else float("nan")


def jamming(results: Results) -> pd.DataFrame:
    splits = {"0": "trial"} | {str(percent): f"trial-jam{percent}" for percent in PERCENTS}
    return pd.DataFrame(
        {"system": system}
        | {name: mean_f1(results, system, split) for name, split in splits.items()}
        for system in results.systems("a", "trial-jam100")
    )


def disguises(results: Results) -> pd.DataFrame:
    return pd.DataFrame(
        {"split": split, "system": system, "clean": mean_f1(results, system, split)}
        | {kind: mean_f1(results, system, f"{split}-{kind}") for kind in (*DISGUISES, "jam100")}
        for split in ("trial", "dev", "test")
        for system in results.systems("a", f"{split}-jam100")
    )


def noise(results: Results) -> pd.DataFrame:
    """Every score under noise, with its interval."""
    return pd.DataFrame(
        {"split": split, "noise": kind, "system": system}
        | results.macro_f1("a", system, f"{split}-{kind}").columns("macro_f1")
        for split in ("trial", "dev", "test")
        for kind in (*(f"jam{percent}" for percent in PERCENTS), *DISGUISES)
        for system in results.systems("a", f"{split}-{kind}")
    )


def audit(results: Results) -> pd.DataFrame:
    rows = []
    for system in results.systems("a", REPORTED_HALF):
        cases = results.gold["a", REPORTED_HALF]
        kinds = {
            "neutral and positive identity statements": cases["functionality"].isin(IDENTITY_TESTS),
            "hateful cases": cases["gold"] == "OFF",
        }
        for kind, chosen in kinds.items():
            share = results.share_called("a", system, REPORTED_HALF, "OFF", chosen.to_numpy(bool))
            count = chosen.sum()
            flagged = Proportion(
                share.values, count, deviations=share.deviations, limits=share.limits
            )
            facts = {"cases": kind, "system": system, "count": count}
            rows.append(facts | flagged.columns("flagged"))
    return pd.DataFrame(rows).sort_values("cases", kind="stable") if rows else pd.DataFrame()


def audit_by(results: Results, column: str) -> pd.DataFrame:
    """The share flagged for each functional test, or for each group."""
    systems = results.systems("a", REPORTED_HALF)
    if not systems:
        return pd.DataFrame()
    cases = results.gold["a", REPORTED_HALF]
    kind = cases["gold"].map({"OFF": "hateful", "NOT": "not hateful"}).rename("kind")
    if column == "group":
        kind = kind.mask(cases["functionality"].isin(IDENTITY_TESTS), "identity statement")
    flagged = pd.DataFrame(
        {name: results.calls("a", name, REPORTED_HALF, "OFF") for name in systems}
    )
    groups = flagged.groupby([kind, cases[column].replace("", None)])
    return groups.mean().assign(count=groups.size()).reset_index()
