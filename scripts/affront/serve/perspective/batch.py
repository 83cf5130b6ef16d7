"""/batch: many calls in one request, each of which succeeds or fails by itself."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from urllib.parse import parse_qs, unquote

import msgspec
from starlette.requests import Request
from starlette.responses import Response

from affront.serve.decoding import decode
from affront.serve.perspective.analyze import ANALYZE, Analysis, check_score_count
from affront.serve.perspective.errors import ERRORS
from affront.serve.perspective.messages import AnalyzeCommentRequest, SuggestCommentScoreRequest
from affront.serve.perspective.multipart import Part, read_parts, write_parts
from affront.serve.perspective.suggest import SUGGEST, suggest
from affront.serve.refusals import Refusal
from affront.serve.scheduler import Row
from affront.serve.service import Service, offered_keys

PATH = "/batch"


class Batch:
    """Its dicts go by the place of a part."""

    def __init__(self, service: Service, parts: list[Part], outer_keys: list[str]) -> None:
        self.parts = parts
        self.analyses: dict[int, Analysis] = {}
        self.suggestions: dict[int, SuggestCommentScoreRequest] = {}
        self.answers: dict[int, msgspec.Struct] = {}
        self.refusals: dict[int, Refusal] = {}
        scores = 0
        for at, part in enumerate(parts):
            with self.attempt(at):
                keys = [*outer_keys, part.key, *parse_qs(part.query).get("key", [])]
                service.check_key(keys, ERRORS.wrong_key)
                if unquote(part.path) == ANALYZE.path:
                    self.analyses[at] = Analysis(service, decode(part.body, AnalyzeCommentRequest))
                    scores += self.analyses[at].score_count
                elif unquote(part.path) == SUGGEST.path:
                    self.suggestions[at] = decode(part.body, SuggestCommentScoreRequest)
                else:
                    raise Refusal(404, f"A part is a POST to {ANALYZE.path} or {SUGGEST.path}.")
            check_score_count(scores)

    @contextmanager
    def attempt(self, at: int) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            self.refusals[at] = refusal.with_traceback(None)

    def response(self, rows: Iterator[Row]) -> Response:
        for at, analysis in self.analyses.items():
            with self.attempt(at):
                self.answers[at] = analysis.response(list(islice(rows, len(analysis.posts))))
        body, content_type = write_parts(map(self.reply, range(len(self.parts))))
        return Response(body, media_type=content_type)

    def reply(self, at: int) -> tuple[bytes, int, bytes]:
        refusal = self.refusals.get(at)
        status, body = (
            (refusal.status, ERRORS.spell(refusal)) if refusal else (200, self.answers[at])
        )
        return self.parts[at].id, status, msgspec.json.encode(body)


async def answer(service: Service, request: Request, body: bytes) -> Response:
    """Up to 1,000 calls of analyze and suggestscore, as Google's client libraries send them."""
    # A thousand parts would keep the event loop from other requests.
    parts = await asyncio.to_thread(read_parts, body, request.headers.get("content-type", ""))
    batch = await asyncio.to_thread(Batch, service, parts, offered_keys(request))
    rows = await service.score([post for each in batch.analyses.values() for post in each.posts])
    for at, suggestion in batch.suggestions.items():
        with batch.attempt(at):
            batch.answers[at] = await suggest(service, suggestion)
    response = await asyncio.to_thread(batch.response, iter(rows))
    for refusal in batch.refusals.values():
        service.monitor.refused(PATH, refusal.reason)
    return response
