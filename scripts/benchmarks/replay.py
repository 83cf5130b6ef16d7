"""Labelled corpora, worked through a real project by a moderator who decides as the labels do.

A ratio here is one of bad posts found. The counts are printed.
"""

import shutil
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from affront.corpora.corpus import label_column
from affront.corpora.registry import CORPORA
from affront.review import decisions, queue
from affront.review.filters import Filter, State
from affront.review.importing import Options, add_files
from affront.review.learning import FEW
from affront.review.project import Project
from affront.review.sample import EVERY
from benchmarks.posts import downloaded
from benchmarks.reviewing import MODEL
from benchmarks.serving import Rows

REVIEWS, MOST_POSTS = 500, 8000
MOST_BAD = 0.25  # of a pool. Where most posts are bad, any order finds them
UNSEEN = "openai-moderation", "ethos", "textdetox-ru", "textdetox-hi", "mhc"


def labelled(name: str) -> pd.DataFrame:
    corpus = CORPORA[name]
    assert corpus.task
    posts = corpus.read(list(map(downloaded, corpus.source.paths)))
    labels = posts[label_column(corpus.task.name)]
    posts = posts.assign(bad=labels.isin(corpus.task.positive))
    return posts[labels.notna() & (posts["split"] == "test")]


def pool_of(posts: pd.DataFrame) -> pd.DataFrame:
    """Shuffled, since some corpora are sorted by label."""
    good, bad = (
        posts[posts["bad"] == value].sample(frac=1, random_state=1) for value in (False, True)
    )
    bad = bad.head(int(len(good) * MOST_BAD / (1 - MOST_BAD)))
    return pd.concat([good, bad]).sample(frac=1, random_state=1).head(MOST_POSTS)


def found_in(project: Project, bad: Sequence[bool], reviews: int, learns: bool) -> int:
    """Past the flagged posts the moderator goes on with the others, and still takes random ones."""
    found = 0
    for number in range(1, reviews + 1):
        states: list[State] = ["sample"] if number % EVERY == 0 else ["queue", "undecided"]
        for state in states:
            among = [post["id"] for post in queue.listing(project.store, Filter(state))["posts"]]
            if post := queue.take(project.store, "replay", among):
                break
        assert post
        found += (is_bad := bad[post["id"] - 1])
        seen = Filter("any", post=post["id"]), post["itself"].stamp
        decisions.decide(project.store, *seen, "remove" if is_bad else "keep", "post", "replay")
        if learns:
            project.update(FEW)
    return found


def replay(folder: Path, name: str, posts: pd.DataFrame, halves_gap: bool = False) -> Rows:
    pool, folder = pool_of(posts), folder / name
    bad, reviews = list(pool["bad"]), min(REVIEWS, len(pool) // 4)
    with Project.creating(folder / "with", MODEL) as project:
        pool[["text"]].to_parquet(file := folder / "posts.parquet", index=False)
        add_files(project, [file], Options())
    shutil.copytree(folder / "with", folder / "without")
    learned, plain = (
        found_in(Project.open(folder / way), bad, reviews, way == "with")
        for way in ("with", "without")
    )
    in_order, perfect = sum(bad[:reviews]), min(reviews, sum(bad))
    print(
        f"{name}: of {sum(bad):,} bad posts in {len(bad):,}, {reviews} reviews found {learned} "
        f"with learning, {plain} without, and {in_order} in the file's order",
        flush=True,
    )
    peers = {"no learning": (plain, 0.97), "the file's order": (in_order, 1)}
    if halves_gap:
        peers["halfway from no learning to perfect"] = ((plain + perfect) // 2, 1)
    work = f"bad posts in {reviews} reviews, {name}"
    return [
        {"work": work, "against": peer, "ratio": learned / max(theirs, 1), "target": target}
        for peer, (theirs, target) in peers.items()
    ]


def replay_unseen(folder: Path) -> Rows:
    return [row for name in UNSEEN for row in replay(folder, name, labelled(name))]


def replay_other_ideas(folder: Path) -> Rows:
    """Communities that remove one kind of abuse, and keep the rest."""
    cases = labelled("mhc")
    ideas = {
        "edos, sexism only": labelled("edos"),
        "gab-hate-corpus, hate only": labelled("gab-hate-corpus"),
        "mhc, hate of women only": cases.assign(bad=cases["bad"] & (cases["group"] == "women")),
    }
    return [row for name, posts in ideas.items() for row in replay(folder, name, posts, True)]
