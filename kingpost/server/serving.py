"""Serving an app on a socket until a signal, then draining."""

import asyncio
import signal
import socket
from collections.abc import Awaitable
from types import FrameType

import uvicorn
from fastapi import FastAPI

from kingpost.core.errors import KingpostError
from kingpost.server.rendering import templates

_REQUEST_PATIENCE = 3


def listen(host: str, port: int) -> socket.socket:
    """A listening socket. Port 0 takes a free one."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listening = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, TypeError, UnicodeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (")[0]
        raise KingpostError(
            f"Cannot listen on {host}:{port}: {cause}. Choose another --host or --port."
        ) from None
    # Connections inherit it. Without it, each answer on a kept connection waits 40 ms.
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listening


class Server(uvicorn.Server):
    """Uvicorn with no access log, since the sign-in link holds a token."""

    def __init__(self, app: FastAPI) -> None:
        config = uvicorn.Config(
            app,
            ws="none",
            lifespan="on",
            log_config=None,
            access_log=False,
            server_header=False,
            timeout_keep_alive=75,
            timeout_graceful_shutdown=_REQUEST_PATIENCE,
        )
        super().__init__(config)
        self._sweeper = app.state.service.sweeper

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Uvicorn's own would raise the signal again after draining, which reads as a failure."""
        self.should_exit = True
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # a second Ctrl-C does not wait

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # Uvicorn waits for open connections before it tells the app, and streams are such.
        self._sweeper.close()
        await super().shutdown(sockets)


async def serve(app: FastAPI, listening: socket.socket, prepare: Awaitable[None]) -> None:
    """Requests are answered while the team prepares. If that fails, serving ends with its error."""
    # Done now, or the first visitor to each page would wait for it.
    app.openapi()
    for name in templates().list_templates():
        templates().get_template(name)
    server, service = Server(app), app.state.service
    service.preparing = True

    async def get_ready() -> None:
        try:
            await prepare
            service.preparing = False
        except Exception:
            server.should_exit = True
            raise

    preparing = asyncio.create_task(get_ready())
    await server.serve([listening])
    if not preparing.cancel():
        preparing.result()
