"""The papers' claims, each as a difference that is positive if the claim is true."""

from collections.abc import Callable
from contextlib import suppress

import pandas as pd

from affront.evaluation.bootstrap import Estimate, holm, mean
from affront.evaluation.results import Missing, Results
from affront.text.english import PROFANITY

ALPHA = 0.05
LITTLE = 0.02  # of macro-F1: the most that doubling the data may add and still be "little"
PROFANE = rf"(?i)\b(?:{'|'.join(PROFANITY)})\b"
POLITICAL_TAG = (
    r"(?i)#\w*(?:maga|trump|kag|tcot|qanon|wwg1wga|buildthewall|walkaway|redwave|kavanaugh)"
)

Measure = Callable[[Results], Estimate]


def beats(task: str, split: str, better: str, worse: str) -> tuple[str, Measure]:
    return (
        f"{better} − {worse}, {task.upper()} {split}",
        lambda results: (
            results.macro_f1(task, better, split) - results.macro_f1(task, worse, split)
        ),
    )


def little_gain(results: Results) -> Estimate:
    gain = results.macro_f1("a", "svm", "dev") - results.macro_f1("a", "svm-50pct", "dev")
    return Estimate(LITTLE - gain.values)


def lead_over_frozen(results: Results, percents: range) -> Estimate:
    splits = (f"trial-jam{percent}" for percent in percents)
    return mean(
        [beats("a", split, "utfpr-scratch", "utfpr-frozen")[1](results) for split in splits]
    )


def flags_more(gold: str, pattern: str) -> Measure:
    def measure(results: Results) -> Estimate:
        results.runs("a", "utfpr-scratch", "dev")
        posts = results.gold["a", "dev"]
        chosen, matches = posts["gold"] == gold, posts["text"].str.contains(pattern)
        with_it, without = (
            results.flagged("utfpr-scratch", "dev", chosen & m) for m in (matches, ~matches)
        )
        return with_it - without

    return measure


CLAIMS: list[tuple[str, str, Measure]] = [
    ("The SVM beats BERT on dev", *beats("a", "dev", "svm", "bert")),
    ("Back-translation hurts", *beats("a", "dev", "bert", "bert-trans")),
    ("The ensemble helps the SVM", *beats("a", "test", "ensemble", "svm")),
    ("The ensemble helps BERT", *beats("a", "test", "ensemble", "bert")),
    ("More data would add little", f"{LITTLE} − (svm − svm on half the data), A dev", little_gain),
    ("Two-vote beats a single classifier", *beats("c", "dev", "vote-mlp-mlp", "mlp")),
    ("Reuse hurts", *beats("a", "trial", "utfpr-scratch", "utfpr-reuse")),
    (
        "The regular model outlasts the frozen one",
        "utfpr-scratch − utfpr-frozen, mean over 10% to 100% noise",
        lambda results: lead_over_frozen(results, range(10, 101, 10)),
    ),
    (
        "It does so most of all from 70% noise",
        "that lead from 70% on − that lead below 70%",
        lambda r: lead_over_frozen(r, range(70, 101, 10)) - lead_over_frozen(r, range(10, 70, 10)),
    ),
    (
        "Scratch finds profanity rather than offence",
        "share of offensive dev posts found, with profanity − without",
        flags_more("OFF", PROFANE),
    ),
    (
        "Scratch flags political hashtags",
        "share of harmless dev posts flagged, with such a hashtag − without",
        flags_more("NOT", POLITICAL_TAG),
    ),
]


def paired_tests(results: Results, claims: list[tuple[str, str, Measure]]) -> pd.DataFrame:
    """Holm's correction covers those of the claims whose systems have been run."""
    rows = []
    for claim, measured, measure in claims:
        with suppress(Missing):
            estimate = measure(results)
            rows.append(
                {
                    "claim": claim,
                    "measured": measured,
                    **estimate.columns("difference"),
                    "p": estimate.p_value,
                }
            )
    table = pd.DataFrame(rows)
    if rows:
        table["p_holm"] = holm(table["p"])
        direction = table["difference"].gt(0).map({True: "supported", False: "contradicted"})
        table["verdict"] = direction.where(table["p_holm"] < ALPHA, "undecided")
    return table
