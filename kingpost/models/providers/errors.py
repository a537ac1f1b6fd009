"""What a model provider's error means, through whichever client and LangChain package it came."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from kingpost.core.chat import Request
from kingpost.core.errors import KingpostError
from kingpost.core.jsonish import as_text, parsed
from kingpost.models.failures import Failure, by_status, causes, classify, retry_after, status_of
from kingpost.models.providers import dialect
from kingpost.models.providers.replies import Completion

WITHHELD = "withheld"
"""The key of a message whose call the provider refused. It holds the provider's reason."""
_LONGEST_DETAIL = 600
_STATUS_OF_NAME = {
    429: r"ModelRateLimitError|rate_limit|throttling",
    401: r"ModelAuthenticationError|authentication_error|NoCredentialsError"
    r"|CredentialRetrievalError|DefaultCredentialsError|RefreshError"
    r"|TokenRetrievalError|UnauthorizedSSOTokenError",
    403: r"ModelPermissionDeniedError|permission_error",
    404: r"ModelNotFoundError",
    400: r"ModelInvalidRequestError|invalid_request|validationException",
    503: r"ModelAPIError|overloaded_error|api_error|server_error|serviceUnavailable"
    r"|internalServer|modelStreamError|\bAPIError",
}
"""For errors that carry no status, as inside a stream: their classes' names, and their codes."""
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
_BAD_KEY = re.compile(
    r"invalid[_ ]api[_ ]key|incorrect api key|api[_ ]key[_ ](not valid|invalid|expired)"
    r"|ExpiredToken|could not resolve authentication",
    re.IGNORECASE,
)
_NO_MODEL = re.compile(
    r"model_not_found|model not exist|invalid model|unknown model|not a valid model"
    r"|model identifier is invalid|model_decommissioned"
    r"|model \S{1,200} (does not exist|not found)",
    re.IGNORECASE,
)
_MODERATED = re.compile(r"flagged|moderation|content[_ ](policy|filter)", re.IGNORECASE)
# DashScope words its limit of tokens a minute as OpenAI words a spent quota.
_PASSING_QUOTA = re.compile(r"token-limit|(?<!free )allocated quota exceeded", re.IGNORECASE)
_FILTERED = ("content_filter", "content_policy_violation", "data_inspection_failed")
_RETRY_DELAY = re.compile(r"retryDelay\W{2,6}(\d{1,6}(?:\.\d+)?)s")
_FUNCTION_TAG = re.compile(r"<function=([\w-]{1,64})")


def classify_model(error: BaseException, key: str = "") -> Failure:
    """As `classify`, and also what providers say in words: key, quota, model, context."""
    failure = classify(error)
    if isinstance(error, KingpostError):
        return failure
    status, said = _status(error), wording(error)
    if status is None and failure.kind in ("timeout", "unreachable"):
        return failure
    detail = _message(error, status)
    detail = (detail.replace(key, "[key]") if len(key) >= 8 else detail)[:_LONGEST_DETAIL]
    if status is not None:
        waits = [*map(retry_after, causes(error)), *map(float, _RETRY_DELAY.findall(said))]
        failure = by_status(status, detail, next(filter(None, waits), None))
    if status == 402 or (_QUOTA.search(said) and not _PASSING_QUOTA.search(said)):
        advice = "The account's quota or credit is spent. Add to it"
    elif status == 413 or _OVERFLOW.search(said) or "ContextOverflow" in _names(error):
        return Failure("overflow", detail)
    elif status == 401 or _BAD_KEY.search(said):
        advice = "The API key is missing or wrong, or has expired. Set a good one"
    elif dialect.is_about_the_request(said):  # Some servers say so with a 404 or a 500.
        return Failure("rejected", detail)
    elif status == 403 and not _MODERATED.search(said):
        advice = "The API key may not use this model. Check the key and its permissions"
    elif status in (404, 405) or _NO_MODEL.search(said):
        advice = 'Check the model\'s name, and the base URL, which usually ends in "/v1"'
    else:
        return replace(failure, detail=detail)
    return Failure("refused", detail, advice=advice)


def as_completion(error: BaseException, request: Request) -> Completion | None:
    """The reply that an error stands for: a filtered one, or one that the provider found malformed
    and so did not deliver."""
    if _status(error) in (400, 403) and any(code in wording(error) for code in _FILTERED):
        return {"choices": [{"message": {}, "finish_reason": "content_filter"}]}
    fault = next((f for f in _faults(error) if "failed_generation" in f), None)
    if fault is None:
        return None
    so_far = getattr(error, "partial", None)
    streamed = so_far["choices"][0]["message"].get("content", "") if so_far else ""
    text = as_text(fault["failed_generation"] or streamed)
    message: dict[str, Any] = {"content": text}
    in_words = fault.get("code") != "tool_use_failed" or "did not call" in str(fault.get("message"))
    if request.tools and not in_words:
        function = parsed(text)
        if not (isinstance(function, dict) and {"name", "arguments"} <= function.keys()):
            named = _FUNCTION_TAG.search(text)
            name = named[1] if named else request.tools[0]["function"]["name"]
            function = {"name": name, "arguments": f"malformed: {text}"}
        message = {
            "tool_calls": [{"function": function}],
            WITHHELD: str(fault.get("message"))[:600],
        }
    return {"choices": [{"message": message, "finish_reason": "stop"}]}


def wording(error: BaseException) -> str:
    """All that a server said in an error, up to a length that is quick to search."""
    return " ".join(str(part)[:2000] for part in (error, *_faults(error)))


def _status(error: BaseException) -> int | None:
    for status in map(status_of, causes(error)):
        if status is not None and status >= 300:
            return status
    faults = list(_faults(error))
    for fault in faults:
        for code in (str(fault.get("status_code")), str(fault.get("code"))):
            if re.fullmatch(r"[45]\d\d", code):
                return int(code)
    codes = " ".join(str(f.get(name)) for f in faults for name in ("type", "code", "Code"))
    for names in (codes, _names(error)):
        for status, pattern in _STATUS_OF_NAME.items():
            if re.search(pattern, names):
                return status
    return None


def _names(error: BaseException) -> str:
    """Its classes' names. `APIError` counts only as itself, since connection errors extend it."""
    bases = [base.__name__ for base in type(error).__mro__[1:] if base.__name__ != "APIError"]
    return " ".join([type(error).__name__, *bases])


def _faults(error: BaseException) -> Iterator[dict[str, Any]]:
    """The objects in which the provider described the error."""
    for cause in causes(error):
        for name in ("body", "details", "response"):
            body = getattr(cause, name, None)
            body = parsed(body) if isinstance(body, str) else body
            if isinstance(body, list) and body:  # Gemini's OpenAI address
                body = body[0]
            if isinstance(body, dict):
                inner = body.get("error") or body.get("Error")
                yield inner if isinstance(inner, dict) else body
                break


def _message(error: BaseException, status: int | None) -> str:
    for fault in _faults(error):
        if said := fault.get("message") or fault.get("Message"):
            more = fault.get("metadata")
            upstream = isinstance(more, dict) and more.get("raw")  # OpenRouter's provider
            return ": ".join(as_text(part) for part in (status, said, upstream) if part)
    return f"{type(error).__name__}: {error}"
