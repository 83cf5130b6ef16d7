"""Tables of scores on clean text."""

import re
from typing import Any

import numpy as np
import pandas as pd

from affront.evaluation import metrics
from affront.evaluation.results import Results
from affront.papers.claims import beats, paired_tests
from affront.papers.literature import PAPERS, SHARED_TASK, WINNERS

CLEAN_SPLITS = ("dev", "test", "trial", "oof")
TRUNCATION = 0.001


def is_curve_point(system: str) -> bool:
    return bool(re.search(r"-\d0pct$", system))


def clean_runs(results: Results) -> list[tuple[str, str, str]]:
    return [
        (task, system, split)
        for task in sorted(results.classes)
        for split in CLEAN_SPLITS
        for system in results.systems(task, split)
        if not is_curve_point(system)
    ]


def calibration_error(results: Results, task: str, system: str, split: str) -> float:
    columns = [f"p_{label}" for label in results.classes[task]]
    runs = results.runs(task, system, split)
    if not set(columns) <= set(runs[0]):
        return np.nan
    is_gold = results.gold[task, split]["gold"].to_numpy()[:, None] == np.array(
        results.classes[task]
    )
    return float(
        np.mean([metrics.calibration_error(run[columns].to_numpy(), is_gold) for run in runs])
    )


def summary(results: Results, with_papers: bool) -> pd.DataFrame:
    rows = []
    for task, system, split in clean_runs(results):
        matrices = results.confusions(task, system, split)
        by_seed = metrics.macro_f1(matrices)
        row: dict[str, Any] = {
            "task": task,
            "system": system,
            "split": split,
            "seeds": len(by_seed),
        }
        row |= results.macro_f1(task, system, split).columns("macro_f1")
        row["sd"] = by_seed.std(ddof=1) if len(by_seed) > 1 else np.nan
        row["accuracy"] = metrics.accuracy(matrices).mean()
        row["calibration_error"] = calibration_error(results, task, system, split)
        if with_papers:
            row["paper_f1"], row["paper_accuracy"] = PAPERS.get((task, split, system), (None, None))
            row["verdict"] = verdict(row["paper_f1"], row["low"], row["high"])
        rows.append(row)
    return pd.DataFrame(rows)


def verdict(paper: float | None, low: float, high: float) -> str:
    if paper is None:
        return ""
    if high < paper:
        return "ours is lower"
    return "ours is higher" if low > paper + TRUNCATION else "reproduces"


def against_papers(scores: pd.DataFrame) -> pd.DataFrame:
    columns = ["task", "split", "system", "paper_f1", "macro_f1", "sd", "low", "high", "verdict"]
    return scores.dropna(subset="paper_f1")[[*columns, "paper_accuracy", "accuracy"]]


def against_winners(scores: pd.DataFrame) -> pd.DataFrame:
    """Test scores only, best first, with the shared task's own among them."""
    ours = scores.loc[
        scores["split"] == "test", ["task", "system", "macro_f1", "sd", "low", "high"]
    ]
    theirs = [
        {"task": task, "system": name, "macro_f1": figure}
        for name, figures in SHARED_TASK.items()
        for task, figure in figures.items()
        if task in set(ours["task"])
    ]
    table = pd.concat([ours, pd.DataFrame(theirs)]).sort_values(
        ["task", "macro_f1"], ascending=[True, False]
    )
    winner = table["task"].map(WINNERS)
    outcomes = [table["low"].isna(), table["low"] > winner, table["high"] < winner]
    return table.assign(
        against_winner=np.select(outcomes, ["", "better", "worse"], "cannot be told apart")
    )


def per_class(results: Results) -> pd.DataFrame:
    rows = []
    for task, system, split in clean_runs(results):
        classes = results.classes[task]
        described = [
            metrics.describe(matrix, classes) for matrix in results.confusions(task, system, split)
        ]
        means = {
            name: np.mean([one[name] for one in described], axis=0)
            for name in ("precision", "recall", "f1")
        }
        rows.append(
            pd.DataFrame({"task": task, "system": system, "split": split, "class": classes} | means)
        )
    return pd.concat(rows)


def comparisons(results: Results, pairs: list[list[str]]) -> pd.DataFrame:
    claims = [
        (f"{system} beats {rival}", *beats(task, split, system, rival))
        for system, rival in pairs
        for task in sorted(results.classes)
        for split in ("dev", "test")
    ]
    return paired_tests(results, claims)


def learning_curves(results: Results) -> pd.DataFrame:
    rows = []
    for task, system in results.records:
        if is_curve_point(system):
            whole, _, percent = system.removesuffix("pct").rpartition("-")
            for name, share in ((system, int(percent)), (whole, 100)):
                point = results.macro_f1(task, name, "dev").columns("macro_f1")
                rows.append({"task": task, "system": whole, "percent": share} | point)
    table = pd.DataFrame(rows)
    return table.drop_duplicates().sort_values(["task", "system", "percent"]) if rows else table


def trial_to_test(results: Results) -> pd.DataFrame:
    """Whether UTFPR-Scratch suffers from the test posts' other style."""
    rows = []
    for split in ("dev", "trial", "test"):
        if "utfpr-scratch" not in results.systems("a", split):
            continue
        posts, runs = results.gold["a", split], results.runs("a", "utfpr-scratch", split)
        styles = {"all": "", "opens with @": "@", "opens with #": "#"}
        for style, start in styles.items():
            chosen = posts["text"].str.startswith(start)
            gold = posts["gold"][chosen]
            matrices = np.array(
                [metrics.confusion(gold, run["label"][chosen], ["NOT", "OFF"]) for run in runs]
            )
            flagged = metrics.ratio(matrices[:, :, 1], matrices.sum(axis=2)).mean(axis=0)
            if chosen.sum() >= 30:
                rows.append(
                    {
                        "split": split,
                        "posts": style,
                        "count": chosen.sum(),
                        "macro_f1": metrics.macro_f1(matrices).mean(),
                    }
                    | {"offensive_found": flagged[1], "harmless_flagged": flagged[0]}
                )
    return pd.DataFrame(rows)
