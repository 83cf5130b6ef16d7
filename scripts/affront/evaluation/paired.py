"""Paired tests. A claim is a difference, on shared resamples, that is positive if it is true."""

from collections.abc import Iterable

import pandas as pd

from affront.evaluation.bootstrap import Estimate, holm

ALPHA = 0.05


def paired_tests(claims: Iterable[tuple[str, str, Estimate]]) -> pd.DataFrame:
    """Each claim comes with what was measured. Holm's correction covers them all."""
    table = pd.DataFrame(
        {"claim": claim, "measured": measured}
        | difference.columns("difference")
        | {"p": difference.p_value}
        for claim, measured, difference in claims
    )
    return with_verdicts(table)


def with_verdicts(tests: pd.DataFrame) -> pd.DataFrame:
    """From each row's `difference` and `p`, with Holm's correction over them all."""
    if tests.empty:
        return tests
    corrected = holm(tests["p"])
    direction = tests["difference"].gt(0).map({True: "supported", False: "contradicted"})
    return tests.assign(p_holm=corrected, verdict=direction.where(corrected < ALPHA, "undecided"))
