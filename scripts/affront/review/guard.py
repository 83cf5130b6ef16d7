"""Who may reach the project: its own page, and beyond loopback only with the key."""

from urllib.parse import unquote

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from affront.http.keys import is_key

API = "/api/"
LOCAL_NAMES = ("localhost", "127.0.0.1", "[::1]")
HEADERS = {
    "content-security-policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'; require-trusted-types-for 'script'",
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
}


class Guard:
    """`address` is the host that it listens on, as a URL spells it."""

    def __init__(self, app: ASGIApp, key: str | None, address: str, project: str) -> None:
        self.project = project
        self.app, self.key, self.names = app, key, {*LOCAL_NAMES, address}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        refusal = self.refusal(scope["path"], Headers(scope=scope)) if "path" in scope else None
        await (refusal or self.app)(scope, receive, with_headers)

    def refusal(self, path: str, headers: Headers) -> PlainTextResponse | None:
        """With a key, any host name will do, since a proxy may stand in front."""
        if headers.get("affront-project", "") not in ("", self.project):  # from a tab left open
            return PlainTextResponse("Another project is at this address now.", 421)
        if self.key:
            given = unquote(headers.get("authorization", "").removeprefix("Bearer").strip())
            if path.startswith(API) and not is_key(given, self.key):
                return PlainTextResponse("This needs the project's key.", 401)
            return None
        # Another site can point its own name at this machine, or post here from its page.
        host = headers.get("host", "").lower()
        if host not in self.names and host.rpartition(":")[0] not in self.names:
            return PlainTextResponse("Open this page as localhost, or start it with a key.", 403)
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            return PlainTextResponse("Another site may not use this project.", 403)
        return None
