"""Reading requests' bodies in bounded time and memory."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request

MOST_BYTES = 8_000_000  # in one body
MOST_HELD = 32_000_000  # in all the large bodies in hand
SMALL = 64_000  # such a body is always read, so that large ones cannot crowd it out
MOST_SECONDS = 30


class Bodies:
    """One for each app. Past a limit it raises an HTTPException: 408, 413 or 429."""

    def __init__(self, most_seconds: float = MOST_SECONDS) -> None:
        self.most_seconds = most_seconds
        self.held = 0

    @asynccontextmanager
    async def read(self, request: Request) -> AsyncIterator[bytes]:
        """The body, which counts as held until the block ends."""
        check_size(int(request.headers.get("content-length", 0)))
        body, held = bytearray(), 0
        try:
            async with asyncio.timeout(self.most_seconds):
                async for chunk in request.stream():
                    body += chunk
                    check_size(len(body))
                    if len(body) > SMALL:
                        self.held += len(body) - held
                        held = len(body)
                        if self.held > MOST_HELD:
                            raise HTTPException(429, "Too many large requests are in hand.")
        except TimeoutError, ClientDisconnect:
            message = f"The body did not arrive within {self.most_seconds:g} seconds."
            raise HTTPException(408, message, {"connection": "close"}) from None
        else:
            yield bytes(body)
        finally:
            self.held -= held


def check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise HTTPException(413, f"A request's body may have at most {MOST_BYTES:,} bytes.")
