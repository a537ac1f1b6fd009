"""What every request passes before any route sees it: who, how large, and from where."""

import asyncio
import hmac
from urllib.parse import unquote

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kingpost.core.errors import Halted, KingpostError
from kingpost.reports.translation import _, language
from kingpost.server.errors import refusal
from kingpost.server.language import language_of
from kingpost.server.parsing import read_form, read_json
from kingpost.server.rendering import cookie_name, form_key, is_api, own_path
from kingpost.server.service import CALLER, COOKIE, Service

_OPEN = ("/health", "/api/health", "/signin")
_READS = ("GET", "HEAD", "OPTIONS")
_LARGEST_OPEN_BODY = 10_000

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Resource-Policy": "same-origin",
}


class Guard:
    """ASGI middleware that refuses by default, so a new route cannot be left open by mistake."""

    def __init__(self, app: ASGIApp, service: Service, max_body: int) -> None:
        self._app, self._service, self._max_body = app, service, max_body

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        # A mounted app gets no lifespan, so its first request starts the background work.
        self._service.sweeper.start()
        scope = {**scope, "path": _keeping_slashes(scope)}
        request = Request(scope, receive)
        keeps = "private, no-cache" if own_path(request).startswith("/static/") else "no-store"

        begun = False
        before = language.set("en" if is_api(request) else language_of(request))

        async def answer(message: Message) -> None:
            nonlocal begun
            if message["type"] == "http.response.start":
                begun = True
                self._service.metrics.answered(message["status"])
                headers = MutableHeaders(scope=message)
                for name, value in {**_HEADERS, "Cache-Control": keeps}.items():
                    headers.setdefault(name, value)
            await send(message)

        try:
            await self._pass_on(request, answer)
        except asyncio.CancelledError:
            # Uvicorn cuts off what outlasts its patience, and would answer 500 with a traceback.
            if begun or not self._service.sweeper.closing.is_set():
                raise
            cut = Halted("The server is shutting down. Look again to see whether this was done.")
            await (await refusal(request, cut))(scope, receive, answer)
        finally:
            language.reset(before)

    async def _pass_on(self, request: Request, answer: Send) -> None:
        scope, receive = request.scope, request.receive
        try:
            unread = [{"type": "http.request", "body": await self._admit(request)}]
        except ClientDisconnect:
            return None
        except (HTTPException, KingpostError) as error:
            return await (await refusal(request, error))(scope, receive, answer)

        async def again() -> Message:
            return unread.pop() if unread else await receive()

        await self._app(scope, again, answer)

    async def _admit(self, request: Request) -> bytes:
        """The body of a request that may go on."""
        scope, is_open = request.scope, own_path(request) in _OPEN
        if not is_open:
            await self._identify(request)
        if "\0" in scope["path"] + unquote(scope["query_string"].decode("latin-1")):
            raise HTTPException(400, "The address holds a NUL character. Remove it.")
        body = await _body(request, _LARGEST_OPEN_BODY if is_open else self._max_body)
        if request.method in _READS:
            return body
        if not is_api(request):
            _check_origin(request, body)
        elif body:
            read_json(body)
            MutableHeaders(scope=scope)["Content-Type"] = "application/json"
        return body

    async def _identify(self, request: Request) -> None:
        tokens, who = self._service.tokens, None
        scheme, _space, secret = request.headers.get("Authorization", "").partition(" ")
        cookie = request.cookies.get(cookie_name(request))
        if scheme.lower() == "bearer":
            who = await tokens.find(secret.strip())
        # Browsers add cookies by themselves, so one can read the API but not act through it.
        elif cookie and (request.method in _READS or not is_api(request)):
            who, request.scope[COOKIE] = await tokens.signed_in(cookie), cookie
        if who is None:
            raise HTTPException(
                401,
                'This needs a valid token, sent as "Authorization: Bearer TOKEN".',
                {"WWW-Authenticate": "Bearer"},
            )
        request.scope[CALLER] = who


def _keeping_slashes(scope: Scope) -> str:
    """The path, decoded but for "/" and "%", which `Id` decodes after routing."""
    raw = (scope.get("raw_path") or b"").decode("latin-1")
    if unquote(raw) != scope["path"]:  # something in front has rewritten it
        return str(scope["path"].replace("%", "%25"))
    parts = (unquote(part).replace("%", "%25").replace("/", "%2F") for part in raw.split("/"))
    return "/".join(parts)


async def _body(request: Request, limit: int) -> bytes:
    too_large = HTTPException(413, f"The body is over the limit of {limit:,} bytes.")
    declared = request.headers.get("Content-Length", "")[:30]
    if declared.isdecimal() and int(declared) > limit:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise too_large
    return bytes(body)


def _check_origin(request: Request, body: bytes) -> None:
    foreign = request.headers.get("Sec-Fetch-Site", "none") not in ("same-origin", "none")
    given = read_form(body).get("csrf", "").encode()
    forged = COOKIE in request.scope and not hmac.compare_digest(given, form_key(request).encode())
    if foreign or forged:
        raise HTTPException(403, _("This form is not from the console. Reload the page and retry."))
