"""Why a request got no score. Each protocol spells a refusal in its own way."""

from http import HTTPStatus
from typing import Any


class Refusal(Exception):
    """Only `reason` is logged, since a message may quote the request."""

    def __init__(self, status: int, message: str, reason: str = "", **details: Any) -> None:
        self.status, self.message, self.details = status, message, details
        self.reason = reason or REASONS.get(status) or HTTPStatus(status).name


REASONS = {400: "INVALID_REQUEST", 413: "TOO_LARGE", 429: "BUSY"}
MOST_POSTS = 1000  # in one request


def check_count(posts: int) -> None:
    if posts > MOST_POSTS:
        raise Refusal(413, f"A request may have at most {MOST_POSTS:,} posts, not {posts:,}.")
