"""What training on a user's labels found, in sentences."""

import math
from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from affront.evaluation.bootstrap import Estimate
from affront.heads import Head
from affront.report.cells import cell, heading
from affront.training import thresholds
from affront.training.labelled_posts import LabelledPosts
from affront.training.options import Target
from affront.training.recommendation import (
    ENOUGH_UNLABELLED,
    Candidate,
    Recommendation,
    Threshold,
    beats_chance,
)
from affront.training.thresholds import FEWEST_FLAGGED


def findings(data: LabelledPosts, choice: Recommendation, target: Target | None) -> Iterator[str]:
    chosen = choice.chosen
    yield about_choice(data, choice)
    for head in chosen.heads:
        lines = about_head(data, chosen, head, target)
        yield from (f"{head.column}: {line}" if head.column else line for line in lines)
    if chosen.heads[0].positive:
        yield about_queue(data, chosen, target)
    if data.of("test").any():
        for head, measures in zip(chosen.heads, chosen.on_test.values(), strict=True):
            posts = pd.notna(data.gold(head)[data.of("test")]).sum()
            yield (
                f"{f'{head.column}: ' if head.column else ''}On the {posts:,} test posts, which no "
                f"choice depended on, it has {in_words(measures)}."
            )
    yield from data.facts.remarks


def with_interval(estimate: Estimate, form: str = ".3f") -> str:
    if math.isnan(estimate.value):
        return "none"
    low, high = estimate.interval
    # Outwards, so that the stated interval holds all of the computed one.
    low, high = np.floor(round(low * 1000, 6)) / 1000, np.ceil(round(high * 1000, 6)) / 1000
    return f"{estimate.value:{form}} ({low:{form}} to {high:{form}})"


def in_words(measures: Mapping[str, Estimate]) -> str:
    return (
        f"a precision of {with_interval(measures['precision'], '.1%')}, a recall of "
        f"{with_interval(measures['recall'], '.1%')} and a macro-F1 of "
        f"{with_interval(measures['macro_f1'])}"
    )


def about_choice(data: LabelledPosts, choice: Recommendation) -> str:
    chosen, posts = choice.chosen, data.held_out.sum()
    where = f"on {posts:,} dev" if data.of("dev").any() else f"out of fold on {posts:,} labelled"
    mean = "mean " if len(chosen.heads) > 1 else ""
    if not choice.is_recommended:
        return (
            "DO NOT USE this model: no system did clearly better than chance. The best is "
            f"{chosen.system}. Its {mean}AUC is {with_interval(chosen.mean('auc'))}, {where} "
            "posts, and chance is 0.5. Check the label column, or label more posts."
        )
    reason = "the best"
    if choice.gaps[chosen.system].value > 0:
        reason = "the fastest of those that cannot be told from the best"
    if choice.judged_by != "macro_f1":
        reason += f" by {heading(choice.judged_by)} at your target"
    return (
        f"Recommended: {chosen.system}, {reason}. Its {mean}macro-F1 is "
        f"{with_interval(chosen.mean('macro_f1'))}, {where} posts."
    )


def about_head(
    data: LabelledPosts, chosen: Candidate, head: Head, target: Target | None
) -> Iterator[str]:
    gold, measures = pd.Series(data.gold(head)), chosen.measures[head.name]
    counts = gold[data.of("train")].value_counts()
    listing = ", ".join(f'{count:,} labelled "{label}"' for label, count in counts.items())
    positive = " or ".join(f'"{label}"' for label in head.positive)
    yield f"It learned from {counts.sum():,} posts: {listing}. " + (
        f"It flags {positive}." if positive else "No label calls for review (--positive)."
    )
    if head.column and not beats_chance(measures["auc"], 1):
        yield f"DO NOT USE this score: its AUC, {with_interval(measures['auc'])}, may be chance."
    if threshold := chosen.thresholds.get(head.name):
        yield f"At the threshold {cell(head.threshold, 'threshold')}, expect {in_words(measures)}."
        if target:
            chosen_on = data.of("dev") if data.of("dev").any() else data.of("train")
            yield about_target(threshold, target, int(gold[chosen_on].count()))


def about_target(threshold: Threshold, target: Target, labelled: int) -> str:
    if threshold.met:
        return f"The target, {target}, is met."
    opening = f"The target, {target}, CANNOT BE SHOWN, and this threshold comes closest."
    if target.name == "review_share":
        return f"{opening} More posts than that share have the highest score."
    if target.value == 1:
        return f"{opening} No number of labels can show that a model is never wrong."
    growth, points = thresholds.growth_needed(threshold.points, target), threshold.points
    if math.isinf(growth):
        best = points["precision"].where(points["flagged"] >= FEWEST_FLAGGED, 0).max()
        return (
            f"{opening} Even on these posts, no threshold that flags {FEWEST_FLAGGED} or more has "
            f"a precision above {best:.1%}. More labels help only if the model learns from them: "
            "no number would show it for this one."
        )
    cause = f"{points['positives'].iloc[0]:,} positive posts are too few to be sure of it"
    if target.name == "min_precision":
        cause = "Where it is that precise, it flags too few of these posts to be sure of it"
    more = max(1, math.ceil((growth - 1) * labelled))
    step = 10 ** max(0, len(str(more)) - 2)  # it is a rough guess, so two figures will do
    more = math.ceil(more / step) * step
    return f"{opening} {cause}. It would take about {more:,} more labels like these {labelled:,}."


def about_queue(data: LabelledPosts, chosen: Candidate, target: Target | None) -> str:
    def share(rows: np.ndarray, kind: str) -> str:
        flagged = chosen.outputs(rows)[1]
        return f"{flagged.sum():,} of {len(flagged):,} {kind} posts ({flagged.mean():.1%})"

    line = f"It flags {share(data.held_out, 'labelled')}."
    if data.of("unlabelled").sum() >= ENOUGH_UNLABELLED:
        line += f" As saved, it flags {share(data.of('unlabelled'), 'unlabelled')}"
        line += ", which set the threshold." if target and target.name == "review_share" else "."
    return line
