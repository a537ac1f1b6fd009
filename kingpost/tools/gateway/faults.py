"""What a tool's exception says of its call. Only proof says that a write did not happen."""

import re
import socket
import ssl
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from kingpost.core.errors import Halted, ToolError
from kingpost.core.tool import Tool
from kingpost.models.failures import status_of

_IN_TRANSIT = re.compile(
    "Timeout|TimedOut|Deadline|Cancel|Connect|Transport|Network|Protocol|Payload|Incomplete"
    "|Operational|Rpc|Server|Unavailable|Internal|Decod|Retry|URLError"
)
_NEVER_OPENED = re.compile(r"\b(ConnectError|ConnectTimeout(Error)?|ClientConnectorError)\b")
_UNDECIDED = (408, 499)
"""The 4xx that a proxy sends for a request that was cut off."""
_LOOKS = frozenset({"GET", "HEAD", "OPTIONS"})


@dataclass(frozen=True, slots=True)
class Fault:
    """`harmless` says that the call is known to have changed nothing, and `passing` that another
    try may do better. `shown` is what a model is told: never an unforeseen exception's text."""

    error: str
    shown: str
    harmless: bool = True
    passing: bool = False


def fault_of(tool: Tool, error: Exception, sent: Sequence[str] = ()) -> Fault:
    """`sent` has the methods of the requests that were seen to go out during the call."""
    behind = list(_chain(error))
    later = tool.writes and _follows_a_change(behind, sent)
    if isinstance(error, ToolError):
        harmless = _refused(behind[1:]) or not any(map(_broke_in_transit, behind[1:]))
        harmless = harmless and not later
        return Fault(text_of(error), text_of(error), harmless, passing=tool.writes and not harmless)
    if isinstance(error, TimeoutError):
        late = f": {text_of(error)}" if str(error) else f" after {tool.timeout:g} s."
        return Fault(f"{tool.name} timed out{late}", f"{tool.name} timed out.", False, True)
    shown, status = f"{tool.name} raised {type(error).__name__}", status_of(error)
    # A look-up that fails may be for the receipt of a change that went through.
    looked = tool.writes and not _LOOKS.isdisjoint(map(_method, behind))
    harmless = _refused(behind) and not (later or looked)
    passing = not harmless or status in (None, 429)
    return Fault(f"{shown}: {text_of(error)}", f"{shown}.", harmless, passing)


def text_of(error: BaseException) -> str:
    """An exception's message, bounded and fit to store."""
    return str(error)[:2000].encode(errors="replace").decode()


def _chain(error: BaseException | None, depth: int = 12) -> Iterator[BaseException]:
    if error is not None and depth:
        yield error
        for inner in error.exceptions if isinstance(error, BaseExceptionGroup) else ():
            yield from _chain(inner, depth - 1)
        yield from _chain(error.__cause__ or error.__context__, depth - 1)


def _refused(chain: list[BaseException]) -> bool:
    """Whether the chain leads straight to a 4xx or a connection that never opened. An exception
    that merely came later, while one of those was handled, may follow a call that went through."""
    for place, error in enumerate(chain):
        status, rest = status_of(error), chain[place + 1 :]
        if isinstance(error, BaseExceptionGroup):
            return False
        if status is not None:
            cut_off = any(map(_broke_in_transit, rest))
            return 400 <= status < 500 and status not in _UNDECIDED and not cut_off
        if _never_opened(error):
            return not any(map(_was_sent, rest))
        if error.__cause__ is None and not _broke_in_transit(error):
            return False
        if _was_sent(error):
            return False
    return False


def _follows_a_change(chain: list[BaseException], sent: Sequence[str]) -> bool:
    """Whether the request that failed came after another, which may have changed something."""
    if any(map(_never_opened, chain)):
        return not _LOOKS.issuperset(sent)
    answered = [error for error in chain if status_of(error)]
    redirected = any(getattr(getattr(e, "response", e), "history", None) for e in answered)
    return redirected or (bool(answered) and not _LOOKS.issuperset(sent[:-1]))


def _method(error: Any) -> str:
    with suppress(AttributeError, RuntimeError):  # httpx raises that for an error with no request
        return str((getattr(error, "request_info", None) or error.request).method)
    return ""


def _never_opened(error: BaseException) -> bool:
    unreached = ConnectionRefusedError, socket.gaierror, ssl.SSLCertVerificationError
    return isinstance(error, unreached) or bool(_NEVER_OPENED.search(_names(error)))


def _was_sent(error: BaseException) -> bool:
    """Whether a request had gone out when this was raised."""
    broken = isinstance(error, ConnectionResetError | BrokenPipeError | EOFError)
    return broken or (status_of(error) or 0) >= 500 or "Read" in type(error).__name__


def _broke_in_transit(error: BaseException) -> bool:
    if (status := status_of(error)) is not None:
        return status >= 500 or status in _UNDECIDED
    local = FileNotFoundError, FileExistsError, PermissionError, IsADirectoryError
    io = isinstance(error, OSError | EOFError | Halted) and not isinstance(error, local)
    return io or bool(_IN_TRANSIT.search(_names(error)))


def _names(error: BaseException) -> str:
    return " ".join(kind.__name__ for kind in type(error).__mro__)
