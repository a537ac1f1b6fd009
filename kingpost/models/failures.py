"""What an exception says about the service behind it, whichever client library raised it."""

import math
import socket
import ssl
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any, Literal

from kingpost.core.errors import KingpostError
from kingpost.core.jsonish import as_text

Kind = Literal["throttled", "failed", "timeout", "unreachable", "refused", "overflow", "rejected"]
"""`refused` holds for every request and `rejected` for this one; no wait cures either."""

_LONGEST_DETAIL = 400
_BROKEN = {"TransportError", "DecodingError", "ClientPayloadError", "IncompleteStreamError"}
_BROKEN |= {"HTTPClientError", "ResponseStreamingError", "NoResponseError"}


@dataclass(frozen=True, slots=True)
class Failure:
    """A classified error. `advice` says what a person can do about a refusal."""

    kind: Kind
    detail: str
    retry_after: float | None = None
    advice: str = ""


class StatusError(Exception):
    """A server answered with an HTTP error."""

    def __init__(self, status_code: int, content: bytes, headers: Mapping[str, str]) -> None:
        self.body = content.decode(errors="replace")
        super().__init__(f"{status_code} {self.body}")
        self.status_code, self.headers = status_code, headers


class BrokenReply(ConnectionError):
    """A server said 200 but sent an error, half a stream, or something that is no reply.

    `partial` is as much of a chat completion as came, which may have been billed.
    """

    def __init__(self, said: Any, partial: Any = None) -> None:
        super().__init__(as_text(said))
        self.body, self.partial = said, partial


def classify(error: BaseException) -> Failure:
    """Sort any client's error by its HTTP status, or as a timeout or a broken connection."""
    status = status_of(error)
    detail = f"{type(error).__name__}: {error}"[:_LONGEST_DETAIL].removesuffix(": ")
    if status is not None:
        return by_status(status, detail, retry_after(error))
    if isinstance(error, KingpostError):
        return Failure("rejected", detail)
    chain = list(causes(error))
    names = {base.__name__ for cause in chain for base in type(cause).__mro__}
    never_connected = (ConnectionRefusedError, socket.gaierror, ssl.SSLCertVerificationError)
    if "ConnectError" in names or any(isinstance(cause, never_connected) for cause in chain):
        return Failure("unreachable", f"{type(chain[-1]).__name__}: {chain[-1]}")
    # Before timeouts: the HTTP client reports a dropped aiohttp connection as one.
    if names & {"ServerDisconnectedError", "ClientOSError", "ConnectionResetError"}:
        return Failure("failed", f"{type(chain[-1]).__name__}: {chain[-1]}")
    if any("Timeout" in name for name in names):
        return Failure("timeout", detail)
    if names & _BROKEN or any(name.endswith("ConnectionError") for name in names):
        return Failure("failed", detail)
    return Failure("rejected", detail)


def by_status(status: int, detail: str, wait: float | None) -> Failure:
    if status == 429:
        return Failure("throttled", detail, wait)
    passing = status == 408 or (status >= 500 and status not in (501, 505))
    return Failure("failed" if passing else "rejected", detail, wait)


def status_of(error: Any) -> int | None:
    with suppress(AttributeError, KeyError, TypeError):
        return int(error.response["ResponseMetadata"]["HTTPStatusCode"])  # boto3
    with suppress(AttributeError, TypeError, ValueError):
        return int(error.http_status)  # stripe
    for holder in (error, getattr(error, "response", None)):
        for name in ("status_code", "status"):
            status = getattr(holder, name, None)
            if isinstance(status, int) and 300 <= status < 600:
                return status
    return None


def retry_after(error: BaseException) -> float | None:
    """The wait that a server asks for, given in milliseconds, in seconds or as a date."""
    sent: Any = getattr(getattr(error, "response", error), "headers", None) or {}
    headers = {str(name).lower(): value for name, value in sent.items()}
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        with suppress(KeyError, TypeError, ValueError):
            seconds = float(headers[name]) * unit
            if math.isfinite(seconds) and seconds > 0:
                return seconds
    with suppress(KeyError, TypeError, ValueError, OverflowError):
        seconds = parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time()
        return seconds if seconds > 0 else None
    return None


def causes(error: BaseException | None) -> Iterator[BaseException]:
    """The error, and those that it was raised from."""
    for _ in range(10):
        if error is None:
            return
        yield error
        error = error.__cause__
