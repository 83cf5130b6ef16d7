"""What every protocol's adapter stands on."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Annotated

from msgspec import Meta
from starlette.requests import Request

from affront.http.keys import is_key
from affront.scorer import Scorer
from affront.serve.monitor import Monitor
from affront.serve.refusals import Refusal
from affront.serve.scheduler import Post, Row, Scheduler

TOXICITY = "score"  # its column

DoNotStore = Annotated[
    bool | None, Meta(description="Keep this out of the review project, if the server has one.")
]


class Service:
    def __init__(self, scorer: Callable[[], Scorer], key: str | None, most_seconds: float) -> None:
        self.key, self.monitor = key, Monitor()
        self.scheduler = Scheduler(scorer, most_seconds)
        for name, lane in self.scheduler.lanes.items():
            self.monitor.waiting.labels(name).set_function(lane.waiting.__len__)
        first = scorer()
        self.model = f"affront-{first.manifest.system}"
        self.languages = first.manifest.languages
        # The columns with a probability that a post is bad in some way.
        self.assessed = {*first.categories, *([TOXICITY] if first.can_rank else [])}

    async def score(self, posts: Sequence[Post]) -> list[Row]:
        rows = await self.scheduler.score(posts)
        for status, count in Counter(row["status"] for row in rows).items():
            self.monitor.posts.labels(status).inc(count)
        return rows

    async def suggest(self, text: str, remove: bool) -> None:
        """With no project there is nowhere to keep it."""

    def close(self) -> None:
        self.monitor.log_refusals()

    def check_key(self, offered: Iterable[str], status: int) -> None:
        if self.key and not any(is_key(given, self.key) for given in offered):
            raise Refusal(
                status, "API key not valid. Please pass a valid API key.", "API_KEY_INVALID"
            )


def offered_keys(request: Request) -> list[str]:
    """Any route takes the key in any protocol's way."""
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return [
        request.query_params.get("key", ""),
        request.headers.get("x-goog-api-key", ""),
        token.strip() if scheme.lower() == "bearer" else "",
    ]
