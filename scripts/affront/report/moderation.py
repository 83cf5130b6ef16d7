"""Tables of the default model on every corpus's test posts, beside its teachers."""

from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from affront.corpora.corpus import label_column
from affront.corpora.hard_posts import HARD_POSTS
from affront.corpora.hatecheck import HATECHECK
from affront.corpora.held_out import MHC, PERSPECTIVE
from affront.corpora.moderation import CATEGORIES, HEADS, NO, OFF, TOXICITY, YES
from affront.corpora.registry import CORPORA
from affront.evaluation import bootstrap
from affront.evaluation.bootstrap import Estimate
from affront.evaluation.measures import auc, proportion
from affront.papers.robustness import IDENTITY_TESTS
from affront.training.moderation.gathering import TASK

KEY = ["corpus", "language", "id"]
THRESHOLDS = (0.5, 0.8, 0.9)  # those that Perspective's clients use
GENERAL = ("jigsaw2018", "civil-comments", "olid", HARD_POSTS.name)  # they ask about toxicity
FEWEST = 10  # positive posts, for a category's AUC
# In no mean. Its French half, from the same source, is.
APART = ("mlma-ar", HARD_POSTS.name)

Estimates = dict[str, Estimate]
Row = dict[str, Any]


class Scores:
    """The first system is the subject. The others may have scored only a sample of the posts."""

    def __init__(self, posts: pd.DataFrame, files: Mapping[str, Path]) -> None:
        read = {
            system: pd.read_csv(file, sep="\t", dtype={"id": str}).set_index(KEY)
            for system, file in files.items()
        }
        self.subject, *self.others = files
        posts = posts[posts["split"].str.endswith("test")].set_index(KEY, drop=False)
        self.of = {name: one.reindex(posts.index).reset_index() for name, one in read.items()}
        self.posts = posts.reset_index(drop=True)

    def aucs(self, posts: pd.DataFrame, labels: str = TASK, score: str = "toxicity") -> Estimates:
        """Each system's, then the subject's lead over each other on the posts that both scored."""

        def of(system: str, among: str) -> Estimate:
            scores, scored = (self.of[name].loc[posts.index, score] for name in (system, among))
            sides = (
                (posts[labels] == side) & scored.notna() & scores.notna() for side in (YES, NO)
            )
            return auc(scores.to_numpy(), *(side.to_numpy() for side in sides))

        found = {name: of(name, name) for name, table in self.of.items() if score in table}
        others = [name for name in self.others if name in found]
        return found | {
            f"lead over {name}": of(self.subject, name) - found[name] for name in others
        }

    def flagged(self, posts: pd.DataFrame) -> Estimates:
        labels = {name: table.loc[posts.index, "label"].dropna() for name, table in self.of.items()}
        return {name: share(own == OFF) for name, own in labels.items()}


def share(hits: pd.Series) -> Estimate:
    return proportion(np.array([hits.sum()]), np.array([len(hits)]))


def columns(estimates: Estimates) -> Row:
    return {
        name + end: value
        for name, estimate in estimates.items()
        for end, value in zip(
            ("", "_low", "_high"), (estimate.value, *estimate.interval), strict=True
        )
    }


def mean(each: Collection[Estimates]) -> Estimates:
    return {name: bootstrap.mean([one[name] for one in each]) for name in next(iter(each))}


def by_corpus(scores: Scores, trained_on: Mapping[str, list[str]]) -> dict[str, pd.DataFrame]:
    """AUC on each publisher's own question, and its means."""
    rows, groups = [], dict[str, list[Estimates]]()
    languages = dict[str, list[Estimates]]()
    for corpus, posts in scores.posts.dropna(subset=TASK).groupby("corpus", sort=False):
        found, known = scores.aucs(posts), CORPORA[str(corpus)]
        trained = ", ".join(name for name, corpora in trained_on.items() if corpus in corpora)
        language = known.languages[0] if len(known.languages) == 1 else "several"
        facts = {
            "corpus": corpus,
            "language": language,
            "posts": len(posts),
            "trained on it": trained,
        }
        rows.append(facts | columns(found))
        if known is not HATECHECK and language != "several":
            languages.setdefault(language, []).append(found)
        if known.is_trainable and corpus not in APART:
            groups.setdefault("English" if language == "en" else "other languages", []).append(
                found
            )
    for language, posts in scores.posts[scores.posts["corpus"] == MHC.name].groupby("language"):
        languages[f"{language} (HateCheck)"] = [scores.aucs(posts)]
    return {"corpora": pd.DataFrame(rows)} | {
        table: pd.DataFrame(
            {"language": name, "corpora": len(each)} | columns(mean(each))
            for name, each in sorted(grouped.items())
        )
        for table, grouped in (("means", groups), ("languages", languages))
    }


def by_category(scores: Scores) -> Iterator[Row]:
    """Where a publisher labels the category itself, beside its main question."""
    for head in CATEGORIES:
        labels = label_column(head.name)
        for corpus, posts in scores.posts.dropna(subset=labels).groupby("corpus"):
            positives, negatives = ((posts[labels] == side).sum() for side in (YES, NO))
            if min(positives, negatives) >= FEWEST and not posts[labels].equals(posts[TASK]):
                facts = {"category": head.name, "corpus": corpus, "positive posts": positives}
                yield facts | columns(scores.aucs(posts, labels, head.name))


def hard_posts(scores: Scores) -> Iterator[Row]:
    posts = scores.posts[scores.posts["corpus"] == HARD_POSTS.name]
    english = posts["language"] == "en"
    parts = {"all": posts, "English": posts[english], "other languages": posts[~english]}
    for kind, some in (*parts.items(), *posts.groupby("kind")):
        for label, alike in some.groupby(TASK):
            facts = {"kind": kind, "label": "offensive" if label == YES else "harmless"}
            yield facts | {"posts": len(alike)} | columns(scores.flagged(alike))


def audit(scores: Scores) -> Iterator[Row]:
    cases = scores.posts[scores.posts["corpus"].isin([HATECHECK.name, MHC.name])]
    kinds = {
        "identity statements": cases["functionality"].isin(IDENTITY_TESTS),
        "hateful cases": cases[TASK] == YES,
        "counter-speech": cases["functionality"].str.startswith("counter"),
    }
    for kind, chosen in kinds.items():
        for language, some in cases[chosen].groupby("language"):
            facts = {"cases": kind, "language": language, "posts": len(some)}
            yield facts | columns(scores.flagged(some))


def against_perspective(scores: Scores) -> Iterator[Row]:
    posts = scores.posts[scores.posts["corpus"] == PERSPECTIVE.name]
    for head in HEADS:
        for system, table in scores.of.items():
            if head.name in table and f"score_{head.name}" in posts:
                ours = table.loc[posts.index, head.name].dropna()
                theirs = posts.loc[ours.index, f"score_{head.name}"]
                yield {
                    "score": head.name,
                    "system": system,
                    "posts": len(ours),
                    "Spearman": ours.corr(theirs, "spearman"),
                    "mean difference": (ours - theirs).mean(),
                } | {
                    f"same side of {at}": ((ours >= at) == (theirs >= at)).mean()
                    for at in THRESHOLDS
                }


def at_thresholds(scores: Scores) -> Iterator[Row]:
    for corpus, posts in scores.posts[scores.posts["corpus"].isin(GENERAL)].groupby("corpus"):
        for system, table in scores.of.items():
            toxicity = table.loc[posts.index, TOXICITY.name].dropna()
            is_toxic = posts.loc[toxicity.index, TASK] == YES
            for threshold in THRESHOLDS:
                flagged = toxicity >= threshold
                found = {"precision": share(is_toxic[flagged]), "recall": share(flagged[is_toxic])}
                yield {"corpus": corpus, "system": system, "score from": str(threshold)} | columns(
                    found
                )


def tables(scores: Scores, trained_on: Mapping[str, list[str]]) -> dict[str, pd.DataFrame]:
    rows = {
        "categories": by_category,
        "hard_posts": hard_posts,
        "audit": audit,
        "perspective": against_perspective,
        "thresholds": at_thresholds,
    }
    return by_corpus(scores, trained_on) | {
        name: pd.DataFrame(of(scores)) for name, of in rows.items()
    }
