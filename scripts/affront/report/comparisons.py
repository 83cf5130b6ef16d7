"""The paired tests of a corpus's systems."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import permutations, product

import pandas as pd

from affront.corpora.olid import OFFENCE
from affront.evaluation.paired import paired_tests, with_verdicts
from affront.evaluation.results import Missing, Results

Pairs = Sequence[tuple[str, str]]


def requested(results: Results, pairs: Pairs) -> pd.DataFrame:
    """Those that the config asks for, on every task."""
    claims = []
    for (system, rival), task, split in product(
        dict.fromkeys(pairs), sorted(results.classes), ("dev", "test")
    ):
        with suppress(Missing):
            claims.append((f"{system} beats {rival}", *results.lead(task, split, system, rival)))
    return paired_tests(claims)


def all_pairs(results: Results, pairs: Pairs) -> pd.DataFrame:
    """Uncorrected tests for a report to select from: the requested ones, and every pair on test."""
    task, rows = OFFENCE.name, []
    asked = [(*pair, split) for pair in pairs for split in ("dev", "test")]
    others = [(*pair, "test") for pair in permutations(results.systems(task, "test"), 2)]
    for system, rival, split in dict.fromkeys(asked + others):
        with suppress(Missing):
            _, lead = results.lead(task, split, system, rival)
            rows.append(
                {"system": system, "rival": rival, "split": split}
                | {"requested": (system, rival) in pairs}
                | lead.columns("difference")
                | {"p": lead.p_value}
            )
    return pd.DataFrame(rows)


def best_on_dev(scores: pd.DataFrame) -> str | None:
    """Among the systems that have test scores too."""
    tested = scores.loc[scores["split"] == "test", "system"]
    on_dev = scores[(scores["split"] == "dev") & scores["system"].isin(tested)]
    return on_dev.set_index("system")["macro_f1"].idxmax() if len(on_dev) else None


def selected(pairs: pd.DataFrame, scores: pd.DataFrame) -> pd.DataFrame:
    """Among the systems in `scores`: the requested pairs, and the best on dev against each other.

    It was chosen on dev, so only test can show that it is better.
    """
    if pairs.empty:
        return pairs
    pairs = pairs[pairs["system"].isin(scores["system"]) & pairs["rival"].isin(scores["system"])]
    asked, best = pairs[pairs["requested"]], best_on_dev(scores)
    challengers = asked.loc[asked["rival"] == best, "system"]
    of_best = (pairs["system"] == best) & ~pairs["rival"].isin(challengers)
    tests = pairs[pairs["requested"] | of_best]
    claims = (tests["system"] + " beats " + tests["rival"]).to_frame("claim")
    return with_verdicts(claims.join(tests.drop(columns=["system", "rival", "requested"])))
