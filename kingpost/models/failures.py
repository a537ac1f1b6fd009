"""What an exception says about the service behind it, whichever client library raised it."""

import math
import re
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
_OVERFLOW = re.compile(
    r"context[_ ]length[_ ]exceeded|maximum context length|exceed_context_size"
    r"|exceeds? (the )?(\S{1,20} ){0,3}context"
    r"|context (window|length|size|limit) (\w{1,9} ){0,3}exceed"
    r"|(prompt|input) (is )?too long|(longer|greater|larger) than (the )?(\S{1,20} ){0,2}context"
    r"|maximum (model|prompt) length|too large for model|reduce the length of the messages"
    r"|input token count.{0,40}exceeds|range of input length|exceeded model token limit"
    r"|request too large|max_new_tokens. must be <=|prompt exceeds max length"
    r"|context (the )?overflow|上下文.{0,12}超|超.{0,12}(上下文|最大长度)|prompt ?超长",
    re.IGNORECASE,
)
_QUOTA = re.compile(
    r"insufficient[_ ](quota|balance|credits)|billing_hard_limit|billing_not_active|arrearage"
    r"|credit balance is too low|exceeded_current_quota|余额不足|欠费",
    re.IGNORECASE,
)
_BAD_KEY = re.compile(r"invalid[_ ]api[_ ]key|incorrect api key|api key not valid", re.IGNORECASE)
_NO_MODEL = re.compile(
    r"model_not_found|model not exist|invalid model|unknown model|not a valid model"
    r"|model \S{1,200} (does not exist|not found)",
    re.IGNORECASE,
)
_MODERATED = re.compile(r"flagged|moderation|content[_ ](policy|filter)", re.IGNORECASE)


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
        super().__init__(f"{status_code} {content.decode(errors='replace')}")
        self.status_code, self.headers = status_code, headers


class BrokenReply(ConnectionError):
    """A server said 200 but sent an error, half a stream, or something that is no reply.

    `partial` is as much of a chat completion as came, which may have been billed.
    """

    def __init__(self, said: Any, partial: Any = None) -> None:
        super().__init__(as_text(said))
        # Proxies put the provider's error, and its status, in the body.
        code = str(said.get("code")) if isinstance(said, dict) else ""
        self.status_code, self.partial = int(code) if code.isdecimal() else None, partial


def classify(error: BaseException) -> Failure:
    """Sort any client's error by its HTTP status, or as a timeout or a broken connection."""
    status = status_of(error)
    detail = f"{type(error).__name__}: {error}"[:_LONGEST_DETAIL].removesuffix(": ")
    if status == 429:
        return Failure("throttled", detail, retry_after(error))
    if status is not None:
        passing = status == 408 or (status >= 500 and status not in (501, 505))
        return Failure("failed" if passing else "rejected", detail, retry_after(error))
    if isinstance(error, KingpostError):
        return Failure("rejected", detail)
    causes = list(_causes(error))
    names = {base.__name__ for cause in causes for base in type(cause).__mro__}
    never_connected = (ConnectionRefusedError, socket.gaierror, ssl.SSLCertVerificationError)
    if "ConnectError" in names or any(isinstance(cause, never_connected) for cause in causes):
        return Failure("unreachable", f"{type(causes[-1]).__name__}: {causes[-1]}")
    # Before timeouts: the HTTP client reports a dropped aiohttp connection as one.
    if names & {"ServerDisconnectedError", "ClientOSError", "ConnectionResetError"}:
        return Failure("failed", f"{type(causes[-1]).__name__}: {causes[-1]}")
    if any("Timeout" in name for name in names):
        return Failure("timeout", detail)
    if names & _BROKEN or any(name.endswith("ConnectionError") for name in names):
        return Failure("failed", detail)
    return Failure("rejected", detail)


def classify_model(error: BaseException) -> Failure:
    """As `classify`, and also what model providers say in words: key, quota, model, context."""
    failure = classify(error)
    status = status_of(error)
    if isinstance(error, KingpostError) or failure.kind in ("timeout", "unreachable"):
        return failure
    said = wording(error)
    if status == 402 or _QUOTA.search(said):
        advice = "The account's quota or credit is spent. Add to it"
    elif status == 413 or _OVERFLOW.search(said) or "ContextOverflow" in type(error).__name__:
        return Failure("overflow", failure.detail)
    elif status == 401 or _BAD_KEY.search(said):
        advice = "The API key is missing or wrong. Set OPENAI_API_KEY, or api_key beside base_url"
    elif status == 403 and not _MODERATED.search(said):
        advice = "The API key may not use this model. Check the key and its permissions"
    elif "tool use" not in said and (status in (404, 405) or _NO_MODEL.search(said)):
        advice = 'Check the model\'s name, and the base URL, which usually ends in "/v1"'
    elif status is None and type(error).__name__ == "APIError":
        return Failure("failed", failure.detail)  # An error event in the middle of a stream.
    else:
        return failure
    return Failure("refused", failure.detail, advice=advice)


def wording(error: BaseException) -> str:
    """All that a server said in an error, up to a length that is quick to search."""
    return f"{str(error)[:2000]} {str(getattr(error, 'body', None) or '')[:2000]}"


def status_of(error: BaseException) -> int | None:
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


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    for _ in range(10):
        if error is None:
            return
        yield error
        error = error.__cause__
