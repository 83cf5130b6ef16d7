"""The web app: the page's files, its calls, and the learning that goes on behind them."""

import logging
import os
import re
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager
from itertools import cycle
from pathlib import Path
from threading import Event, Thread
from typing import Literal

import msgspec
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response, StreamingResponse
from starlette.routing import Route
from starlette.types import ASGIApp

from affront.errors import AffrontError
from affront.files import scratch_beside
from affront.http.bodies import Bodies
from affront.review import api
from affront.review.decisions import Conflict
from affront.review.export import export
from affront.review.guard import API, Guard
from affront.review.importing import Options, add_files
from affront.review.learning import FEW
from affront.review.project import STORE, Project
from affront.review.store import StoreError

log = logging.getLogger(__name__)

PAGE = Path(__file__).with_name("page")
# Windows' registry can have other ideas, and a browser then refuses the modules.
TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
LARGEST_UPLOAD = 1_000_000_000
PAUSE_SECONDS = 1.0
STATUSES = {Conflict: 409, StoreError: 507, OSError: 507}


class Exporting(msgspec.Struct):
    format: Literal["xlsx", "csv", "jsonl", "parquet"]


def build_app(project: Project, key: str | None, address: str) -> ASGIApp:
    bodies, files = Bodies(), {file.name: file for file in PAGE.iterdir() if file.suffix in TYPES}

    async def page(request: Request) -> Response:
        if not (file := files.get(request.path_params.get("name", "index.html"))):
            raise HTTPException(404)
        return Response(file.read_bytes(), media_type=TYPES[file.suffix])

    async def call(request: Request) -> Response:
        if (name := request.path_params["name"]) not in api.CALLS:
            raise HTTPException(404)
        kind, function = api.CALLS[name]
        async with bodies.read(request) as body:
            asked = msgspec.json.decode(body, type=kind, strict=False)
        answer = await run_in_threadpool(function, project, asked)
        if name == "project" and not key:  # only then is the moderator this machine's user
            answer |= {"moderator": api.own_name()}
        return as_json(answer)

    async def upload(request: Request) -> Response:
        if not 0 <= int(request.headers.get("content-length", -1)) <= LARGEST_UPLOAD:
            raise HTTPException(413, "The page takes up to 1 GB. Give this file to affront review.")
        name = re.sub(r"[^\w. -]", "_", request.query_params.get("name", "")[-60:]).strip(". ")
        with scratch_beside(project.folder / STORE) as scratch:
            with (file := scratch / (name or "upload")).open("wb") as copy:
                async for chunk in request.stream():
                    copy.write(chunk)
            try:
                (line,) = await run_in_threadpool(add_files, project, [file], Options())
            except AffrontError as error:
                message = str(error).replace(f"{scratch}{os.sep}", "")
                if " --" in message:
                    message = f"{message.removesuffix('.')}. To give options, run affront review"
                raise type(error)(message) from error
        return as_json(line)

    async def download(request: Request) -> Response:
        async with bodies.read(request) as body:
            name = f"export.{msgspec.json.decode(body, type=Exporting).format}"
        with ExitStack() as stack:
            file = stack.enter_context(scratch_beside(project.folder / STORE)) / name
            await run_in_threadpool(export, project, file)
            return StreamingResponse(chunks(file, stack.pop_all()))

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        stopping = Event()
        worker = Thread(target=keep_up, args=(project, stopping), daemon=True)
        worker.start()
        yield
        stopping.set()
        await run_in_threadpool(worker.join)

    routes = [
        Route("/", page),
        Route("/{name}", page),
        Route(f"{API}add", upload, methods=["POST"]),
        Route(f"{API}export", download, methods=["POST"]),
        Route(API + "{name}", call, methods=["POST"]),
    ]
    faults = AffrontError, OSError, UnicodeError, ClientDisconnect, msgspec.DecodeError
    app = Starlette(
        routes=routes, exception_handlers=dict.fromkeys(faults, refuse), lifespan=lifespan
    )
    return Guard(app, key, address, project.id)


def as_json(answer: object) -> Response:
    return Response(msgspec.json.encode(answer), media_type="application/json")


async def chunks(file: Path, cleanup: ExitStack) -> AsyncIterator[bytes]:
    with cleanup, file.open("rb") as opened:
        while chunk := opened.read(1 << 20):
            yield chunk


async def refuse(request: Request, error: Exception) -> Response:
    status = next((code for kind, code in STATUSES.items() if isinstance(error, kind)), 400)
    return PlainTextResponse(f"Not done: {str(error).removesuffix('.')}.", status)


def keep_up(project: Project, stopping: Event) -> None:
    """Now and then, and on stopping, it also learns from fewer decisions than it waits for."""
    is_last, last_error, rounds = False, None, cycle([FEW] * 14 + [1])
    while not is_last:
        is_last = stopping.wait(PAUSE_SECONDS)
        try:
            project.update(after=1 if is_last else next(rounds))
        except (AffrontError, OSError) as error:
            if str(error) != last_error:
                log.warning(f"the queue cannot be ranked again for now: {error}")
            last_error = str(error)
