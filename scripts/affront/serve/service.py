"""What every protocol's adapter stands on."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Annotated

from msgspec import Meta
from starlette.requests import Request

from affront.http.keys import is_key
from affront.scorer import Scorer
from affront.serve.monitor import Monitor
from affront.serve.recorder import Recorder
from affront.serve.refusals import Refusal
from affront.serve.scheduler import Post, Row, Scheduler

if TYPE_CHECKING:
    from affront.review.project import Project

TOXICITY = "score"  # its column

DoNotStore = Annotated[
    bool | None, Meta(description="Keep this out of the review project, if the server has one.")
]


class Service:
    def __init__(self, source: Scorer | Project, key: str | None, most_seconds: float) -> None:
        self.key, self.monitor = key, Monitor()
        if isinstance(source, Scorer):
            self.scheduler, self.recorder = Scheduler(lambda: source, most_seconds), None
        else:
            self.scheduler = Scheduler(source.scorer, most_seconds)
            self.recorder = Recorder(source, self.monitor)
        for name, lane in self.scheduler.lanes.items():
            self.monitor.waiting.labels(name).set_function(lane.waiting.__len__)
        scorer = self.scheduler.scorer()
        self.model = f"affront-{scorer.manifest.system}"
        self.languages = scorer.manifest.languages
        # The columns with a probability that a post is bad in some way.
        self.assessed = {*scorer.categories, *([TOXICITY] if scorer.can_rank else [])}

    async def score(self, posts: Sequence[Post]) -> list[Row]:
        rows = await self.scheduler.score(posts)
        for status, count in Counter(row["status"] for row in rows).items():
            self.monitor.posts.labels(status).inc(count)
        if self.recorder:
            scored = zip(posts, rows, strict=True)
            kept = [
                (post.text, row) for post, row in scored if post.may_store and row["needs_review"]
            ]
            if kept:
                await self.recorder.add_flagged(kept)
        return rows

    def check_key(self, offered: Iterable[str], status: int) -> None:
        if self.key and not any(is_key(given, self.key) for given in offered):
            message = "API key not valid. Please pass a valid API key."
            raise Refusal(status, message, "API_KEY_INVALID")

    async def close(self) -> None:
        if self.recorder:
            await self.recorder.close()
        self.monitor.write_log()


def offered_keys(request: Request) -> list[str]:
    """Any route takes the key in any protocol's way."""
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return [
        request.query_params.get("key", ""),
        request.headers.get("x-goog-api-key", ""),
        token.strip() if scheme.lower() == "bearer" else "",
    ]
