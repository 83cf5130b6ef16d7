"""Comparing systems on a user's labels, and recommending one."""

from collections.abc import Sequence

import pandas as pd

from affront.evaluation.results import Results
from affront.models.base import Predictions
from affront.models.decision import Decision
from affront.training import thresholds

TASK, SPLIT = "label", "oof"
FASTEST_FIRST = ("majority", "linear", "lexicon", "head", "compact", "gru", "shallow", "vote")


def predictions_of(results: Results, system: str) -> Predictions:
    (run,) = results.runs(TASK, system, SPLIT)
    columns = {label: f"p_{label}" for label in results.classes[TASK]}
    probabilities = {label: run[name].to_numpy() for label, name in columns.items() if name in run}
    return Predictions(run["label"].to_numpy(object), probabilities)


def balance_labels(results: Results, positive: Sequence[str]) -> None:
    """Relabel each system at its own best threshold, so that none loses for a poor default."""
    is_positive = results.gold[TASK, SPLIT]["gold"].isin(positive).to_numpy()
    for system in results.systems(TASK, SPLIT):
        predicted = predictions_of(results, system)
        if positive and predicted.probabilities:
            scores = Decision(positive).scores(predicted)
            points = thresholds.operating_points(scores, is_positive, scores)
            decision = Decision(positive, thresholds.cut_off(thresholds.most_balanced(points)))
            results.runs(TASK, system, SPLIT)[0]["label"] = decision.labels(predicted)


def slowness(results: Results, system: str) -> int:
    model = results.records[TASK, system]["manifests"][0]["recipe"]["model"]
    return FASTEST_FIRST.index(model) if model in FASTEST_FIRST else len(FASTEST_FIRST)


def compare(results: Results, eligible: Sequence[str]) -> pd.DataFrame:
    """Recommends the fastest of the eligible systems that cannot be told from the best of them."""
    scores = {name: results.macro_f1(TASK, name, SPLIT) for name in results.systems(TASK, SPLIT)}
    ranked = sorted(scores, key=lambda name: -scores[name].value)
    best = next(name for name in ranked if name in eligible)
    gaps = {name: scores[best] - scores[name] for name in ranked}
    level = [name for name in ranked if name in eligible and gaps[name].interval[0] <= 0]
    chosen = min(level, key=lambda name: slowness(results, name))

    def verdict(name: str) -> str:
        if name not in eligible:
            return "gives no score to set a threshold on"
        named = {best: "best, but slower", chosen: "recommended"}
        return named.get(name, "no clear difference" if name in level else "worse")

    return pd.DataFrame(
        {"system": name, **scores[name].columns("macro_f1"), "behind_best": gaps[name].value}
        | dict(zip(("behind_low", "behind_high"), gaps[name].interval, strict=True))
        | {"verdict": verdict(name)}
        for name in ranked
    )
