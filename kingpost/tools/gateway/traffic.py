"""The HTTP requests that go out during a write.

An exception tells of the last request only. A client that follows a redirect or tries again may
have sent one before it that took effect. requests, urllib, stripe and boto3 all send through
`http.client`, whose audit event shows each request.
"""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any

_REQUEST_LINE = re.compile(rb"([A-Z]{3,12}) \S+ HTTP/1")
_methods: ContextVar[list[str] | None] = ContextVar("methods", default=None)


@contextmanager
def watching(methods: list[str]) -> Iterator[None]:
    """Add to the list the method of each request that this task, or a thread of its, sends."""
    _listen()
    token = _methods.set(methods)
    try:
        yield
    finally:
        _methods.reset(token)


@cache
def _listen() -> None:
    sys.addaudithook(_hear)


def _hear(event: str, args: tuple[Any, ...]) -> None:
    if event == "http.client.send" and (methods := _methods.get()) is not None:
        line = _REQUEST_LINE.match(args[1]) if isinstance(args[1], bytes) else None
        if line and line[1] != b"CONNECT":  # which only opens a proxy's tunnel
            methods.append(line[1].decode())
