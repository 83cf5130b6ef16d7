"""Listening on a host and port, and running an ASGI app there."""

import os
import signal
import socket
import threading
from ipaddress import ip_address

import uvicorn
from starlette.types import ASGIApp

from affront.errors import AffrontError

IDLE_SECONDS = 75  # longer than proxies and clients keep a connection, so that they close it first
STOPPING_SECONDS = 25  # for the requests in hand; Kubernetes kills after 30
MOST_HEADER_BYTES = 64 * 1024


class Listener:
    """It takes its port at once, so that a clash shows before a model loads. 0 is any free one."""

    def __init__(self, host: str, port: int) -> None:
        try:
            found = socket.getaddrinfo(
                host, port, type=socket.SOCK_STREAM, proto=socket.IPPROTO_TCP
            )
            family, kind, protocol, _, address = min(found)  # IPv4, where a name has both
            # asyncio turns Nagle's delay off only for a socket that names its protocol.
            self.socket = socket.socket(family, kind, protocol)
            if os.name == "posix":  # on Windows this would let another program share the port
                self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            self.socket.bind(address)
        except (OSError, UnicodeError) as error:
            raise AffrontError(
                f"cannot listen on '{host}', port {port}: {getattr(error, 'strerror', error)}. "
                "Choose another with --host or --port"
            ) from error
        address, self.port = self.socket.getsockname()[:2]
        self.is_loopback = ip_address(address).is_loopback
        self.url = f"http://{f'[{address}]' if ':' in address else address}:{self.port}"

    def open(self) -> None:
        """From here on clients can connect, and wait for `run`. Call it before showing the URL."""
        self.socket.listen()

    def run(self, app: ASGIApp) -> None:
        """Until SIGTERM or Ctrl+C, which let the requests in hand finish."""
        config = uvicorn.Config(
            app,
            http="h11",  # httptools takes headers of any size, and drops the body that Java sends
            h11_max_incomplete_event_size=MOST_HEADER_BYTES,
            loop="asyncio",
            ws="none",
            access_log=False,  # a URL can hold a key or a search
            log_level="error",
            server_header=False,
            timeout_keep_alive=IDLE_SECONDS,
            timeout_graceful_shutdown=STOPPING_SECONDS,
        )
        server = uvicorn.Server(config)
        if threading.current_thread() is threading.main_thread():
            # uvicorn raises the signal again when it has stopped, which would end the process.
            for number in signal.SIGINT, signal.SIGTERM:
                signal.signal(number, server.handle_exit)
        server.run([self.socket])
