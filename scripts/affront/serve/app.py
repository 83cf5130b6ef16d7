"""The routes, and what every request goes through: its key, its limits and its count."""

import time
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from typing import Any

import msgspec
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from affront.http.bodies import Bodies
from affront.serve import moderations, native, openapi
from affront.serve.decoding import decode
from affront.serve.monitor import log_failure
from affront.serve.operation import Errors, Operation
from affront.serve.perspective import analyze, batch, discovery, errors, suggest
from affront.serve.refusals import Refusal
from affront.serve.service import Service, offered_keys

OPERATIONS = native.SCORE, analyze.ANALYZE, suggest.SUGGEST, moderations.MODERATE

Endpoint = Callable[[Request], Awaitable[Response]]


def build_app(service: Service) -> Starlette:
    bodies, monitor = Bodies(), service.monitor
    specification = openapi.specification(OPERATIONS)

    def guarded(path: str, errors: Errors, endpoint: Endpoint) -> Route:
        async def guard(request: Request) -> Response:
            started = time.perf_counter()
            try:
                response = await endpoint(request)
            except Exception as error:
                response = refuse(path, errors, error)
            monitor.answered(path, response.status_code, time.perf_counter() - started)
            return response

        return Route(path, guard, methods=["POST"])

    def refuse(route: str, errors: Errors, error: Exception) -> Response:
        headers: dict[str, str] = {}
        if isinstance(error, Refusal):
            refusal = error
        elif isinstance(error, HTTPException):
            refusal = Refusal(error.status_code, error.detail)
            headers |= error.headers or {}
        else:
            log_failure(route, error)
            refusal = Refusal(500, "The server failed. Its log says where.")
        headers |= {401: {"www-authenticate": "Bearer"}, 429: {"retry-after": "1"}}.get(
            refusal.status, {}
        )
        monitor.refused(route, refusal.reason)
        return as_json(errors.spell(refusal), refusal.status, headers)

    def route_of(operation: Operation) -> Route:
        async def endpoint(request: Request) -> Response:
            if service.key:
                service.check_key(offered_keys(request), operation.errors.wrong_key)
            async with bodies.read(request) as body:
                return as_json(await operation.answer(service, decode(body, operation.request)))

        return guarded(operation.path, operation.errors, endpoint)

    async def answer_batch(request: Request) -> Response:
        async with bodies.read(request) as body:  # its keys are in its parts
            return await batch.answer(service, request, body)

    async def wrong_route(request: Request, error: Exception) -> Response:
        """A client with a wrong URL may be letting every post through."""
        return refuse("another path", native.ERRORS, error)

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        yield
        await service.close()

    pages: dict[str, Callable[[Request], Response]] = {
        "/": lambda _: RedirectResponse("docs"),
        "/favicon.ico": lambda _: Response(status_code=204),
        "/docs": lambda request: HTMLResponse(openapi.page(specification, str(request.base_url))),
        "/openapi.json": lambda _: as_json(specification),
        "/health": lambda _: as_json({"status": "ok", "model": service.model}),
        "/metrics": lambda _: Response(
            generate_latest(monitor.registry), media_type=CONTENT_TYPE_PLAIN_0_0_4
        ),
        discovery.PATH: lambda request: as_json(discovery.document(str(request.base_url))),
    }
    routes = [
        *map(route_of, OPERATIONS),
        guarded(batch.PATH, errors.ERRORS, answer_batch),
        *(Route(path, page) for path, page in pages.items()),
    ]
    return Starlette(
        routes=routes, exception_handlers={HTTPException: wrong_route}, lifespan=lifespan
    )


def as_json(body: Any, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(msgspec.json.encode(body), status, headers, "application/json")
