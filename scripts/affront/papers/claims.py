"""The papers' claims, each as a difference that is positive if the claim is true."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np
import pandas as pd

from affront.evaluation import metrics
from affront.evaluation.bootstrap import Estimate, mean
from affront.evaluation.paired import paired_tests
from affront.evaluation.results import Missing, Results
from affront.text.english import PROFANITY

LITTLE = 0.02  # of macro-F1: the most that doubling the data may add and still be "little"
PROFANE = rf"(?i)\b(?:{'|'.join(PROFANITY)})\b"
POLITICAL_TAG = (
    r"(?i)#\w*(?:maga|trump|kag|tcot|qanon|wwg1wga|buildthewall|walkaway|redwave|kavanaugh)"
)

Measured = tuple[str, Estimate]  # in words, and in numbers
Measure = Callable[[Results], Measured]


def beats(task: str, split: str, better: str, worse: str) -> Measure:
    return lambda results: results.lead(task, split, better, worse)


def little_gain(results: Results) -> Measured:
    _, gain = results.lead("a", "dev", "svm", "svm-50pct")
    return f"{LITTLE} − (svm − svm on half the data), A dev", -(gain - LITTLE)


def lead_over_frozen(results: Results, percents: range) -> Estimate:
    splits = (f"trial-jam{percent}" for percent in percents)
    return mean([results.lead("a", split, "utfpr-scratch", "utfpr-frozen")[1] for split in splits])


def flags_more(gold: str, pattern: str, words: str) -> Measure:
    def measure(results: Results) -> Measured:
        if "utfpr-scratch" not in results.systems("a", "dev"):
            raise Missing("utfpr-scratch")
        posts = results.gold["a", "dev"]
        chosen, matches = posts["gold"] == gold, posts["text"].str.contains(pattern)
        with_it, without = (
            results.share_called("a", "utfpr-scratch", "dev", "OFF", (chosen & some).to_numpy(bool))
            for some in (matches, ~matches)
        )
        return words, with_it - without

    return measure


CLAIMS: dict[str, Measure] = {
    "The SVM beats BERT on dev": beats("a", "dev", "svm", "bert"),
    "Back-translation hurts": beats("a", "dev", "bert", "bert-trans"),
    "Back-translation hurts, with three epochs": beats("a", "dev", "bert", "bert-trans-long"),
    "The ensemble helps the SVM": beats("a", "test", "ensemble", "svm"),
    "The ensemble helps BERT": beats("a", "test", "ensemble", "bert"),
    "More data would add little": little_gain,
    "Two-vote beats a single classifier": beats("c", "dev", "vote-mlp-mlp", "mlp"),
    "Reuse hurts": beats("a", "trial", "utfpr-scratch", "utfpr-reuse"),
    "The regular model outlasts the frozen one": lambda results: (
        "utfpr-scratch − utfpr-frozen, mean over 10% to 100% noise",
        lead_over_frozen(results, range(10, 101, 10)),
    ),
    "It does so most of all from 70% noise": lambda results: (
        "that lead from 70% on − that lead below 70%",
        lead_over_frozen(results, range(70, 101, 10))
        - lead_over_frozen(results, range(10, 70, 10)),
    ),
    "Scratch finds profanity rather than offence": flags_more(
        "OFF", PROFANE, "share of offensive dev posts found, with profanity − without"
    ),
    "Scratch flags political hashtags": flags_more(
        "NOT", POLITICAL_TAG, "share of harmless dev posts flagged, with such a hashtag − without"
    ),
}


def verdicts(results: Results) -> pd.DataFrame:
    """For those of the claims whose systems have been run."""
    measured = []
    for claim, measure in CLAIMS.items():
        with suppress(Missing):
            measured.append((claim, *measure(results)))
    return paired_tests(measured)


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
