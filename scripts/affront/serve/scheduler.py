"""Sharing one scorer among requests, so that long posts and large batches hold up no short one."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from math import inf
from typing import Any, NamedTuple

import pyarrow as pa

from affront.provenance import job_threads
from affront.rules import as_numpy
from affront.scorer import Scorer
from affront.serve.lane import Busy, Lane
from affront.serve.refusals import Refusal

# Sizes are in characters, which a model's time follows.
PER_POST = 30  # what a post costs beyond its text
LONGEST_SHORT = 2000
PER_CORE = 5000  # in one batch, which then takes some 50 ms
MOST_WAITING = {"short": 1024, "long": 256}  # requests
CROWD = {"short": 64, "long": 16}
RETRY = "The server is too busy. Try again in a second."

Row = dict[str, Any]  # a post's columns from `Scorer.score`, `is_positive` and `needs_review`


class Post(NamedTuple):
    text: str
    may_store: bool = False
    explain: bool = False


class Scheduler:
    """`scorer` is asked for each batch, since a project's model goes on learning."""

    def __init__(self, scorer: Callable[[], Scorer], most_seconds: float) -> None:
        self.scorer, self.most_seconds = scorer, most_seconds
        # With one thread, long work can take only one of the scorer's turns.
        threads = {"short": min(2, scorer().concurrency), "long": 1}
        self.lanes = {
            name: Lane(self.score_batch, count, PER_CORE * job_threads() // count, CROWD[name])
            for name, count in threads.items()
        }

    async def score(self, posts: Sequence[Post]) -> list[Row]:
        is_short = sum(map(size, posts)) <= LONGEST_SHORT and not any(p.explain for p in posts)
        name = "short" if is_short else "long"
        lane = self.lanes[name]
        if len(lane.waiting) >= MOST_WAITING[name]:
            raise Refusal(429, RETRY)
        # Someone waits on a single post. Whoever sends a large batch would rather wait than fail.
        seconds = self.most_seconds if is_short or len(posts) == 1 else inf
        rows: list[Row] = []
        try:
            for some in portions(posts, lane.batch_size):  # one at a time, so requests take turns
                rows += await lane.run(some, sum(map(size, some)), seconds)
        except Busy:
            raise Refusal(429, RETRY) from None
        return rows

    def score_batch(self, requests: list[list[Post]]) -> list[list[Row]]:
        scorer, posts = self.scorer(), [post for request in requests for post in request]
        texts = pa.array([post.text for post in posts], pa.large_string())
        columns = scorer.score(texts, explain=any(post.explain for post in posts))
        positive = scorer.outputs.is_positive(as_numpy(columns["label"])).tolist()
        lists = {name: cells.to_pylist() for name, cells in columns.items()}
        lists |= {"is_positive": positive, "needs_review": scorer.flagged(columns).tolist()}
        rows = (dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True))
        return [list(islice(rows, len(request))) for request in requests]


def size(post: Post) -> int:
    return PER_POST + len(post.text)


def portions(posts: Sequence[Post], most: int) -> Iterator[list[Post]]:
    """Runs of posts of at most that size. A longer post is a run by itself."""
    run: list[Post] = []
    total = 0
    for post in posts:
        if run and total + size(post) > most:
            yield run
            run, total = [], 0
        run.append(post)
        total += size(post)
    if run:
        yield run
