"""The HTTP requests that go out during a write.

An exception tells of the last request only. A tool, or a client that follows a redirect or tries
again, may have sent one before it that took effect. requests, urllib, stripe and boto3 send through
`http.client`, whose audit event shows each request. httpx and aiohttp have no hook for all their
clients, so the public methods that they send through are wrapped, as tracing libraries do.
"""

import re
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, wraps
from typing import Any

_REQUEST_LINE = re.compile(rb"([A-Z]{3,12}) \S+ HTTP/1")
_methods: ContextVar[list[str] | None] = ContextVar("methods", default=None)
_wrapping = threading.Lock()


def _of_h11(connection: Any, event: Any) -> Any:
    return getattr(event, "method", None)


def _of_aiohttp(request: Any, conn: Any) -> Any:
    return request.method


_SENDERS = {("h11", "Connection"): _of_h11, ("aiohttp", "ClientRequest"): _of_aiohttp}
"""The classes whose `send` is called once a connection is open, and where a request's method is."""


@contextmanager
def watching(methods: list[str]) -> Iterator[None]:
    """Add to the list the method of each request that this task, or a thread of its, sends."""
    _listen()
    _wrap_senders()
    token = _methods.set(methods)
    try:
        yield
    finally:
        _methods.reset(token)


@cache
def _listen() -> None:
    sys.addaudithook(_hear)


def _hear(event: str, args: tuple[Any, ...]) -> None:
    if event == "http.client.send" and _methods.get() is not None:
        line = _REQUEST_LINE.match(args[1]) if isinstance(args[1], bytes) else None
        _note(line and line[1])
    elif event == "socket.__new__" and _methods.get() is not None:
        _wrap_senders()  # the tool may only now have imported its client


def _note(method: str | bytes | None) -> None:
    name = method.decode() if isinstance(method, bytes) else method
    # CONNECT only opens a proxy's tunnel.
    if name and name != "CONNECT" and (methods := _methods.get()) is not None:
        methods.append(name)


def _wrap_senders() -> None:
    for (module, name), method_of in _SENDERS.items():
        if sender := getattr(sys.modules.get(module), name, None):
            with _wrapping:
                _wrap(sender, method_of)


@cache
def _wrap(sender: Any, method_of: Callable[..., Any]) -> None:
    send = sender.send

    @wraps(send)
    def noting(*args: Any, **kwargs: Any) -> Any:
        _note(method_of(*args, **kwargs))
        return send(*args, **kwargs)

    sender.send = noting
