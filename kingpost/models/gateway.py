"""The gateway that every model call passes."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from kingpost.core.chat import Reply, Request, Usage
from kingpost.core.errors import ContextOverflow, KingpostError, ModelError
from kingpost.core.jsonish import digest
from kingpost.models import prices
from kingpost.models.bill import Bill
from kingpost.models.endpoint import Endpoint, Waiting
from kingpost.models.failures import BrokenReply, Failure, classify_model, status_of, wording
from kingpost.models.limits.admission import Unavailable
from kingpost.models.limits.rates import MinuteLimiter, RateLimiter
from kingpost.models.model import Model, as_model
from kingpost.models.providers import dialect, replies, schema_calls
from kingpost.models.providers.dialect import Dialect
from kingpost.models.tokens import count_request

if TYPE_CHECKING:
    from kingpost.models.providers.connection import Connection

LimiterFactory = Callable[[str, float | None, float | None], RateLimiter]
"""Makes a limiter from an endpoint's name, its requests a minute and its tokens a minute."""

_ATTEMPTS = 10
# About how long a refusal takes to come back, from this machine and from another.
_SETTLE_LOCAL, _SETTLE_REMOTE = 0.004, 0.05
_FILTERED = ("content_filter", "content_policy_violation", "data_inspection_failed")


@dataclass(slots=True)
class _Route:
    model: Model
    connection: Connection[Any]
    endpoint: Endpoint
    dialect: Dialect
    sees_tools: bool


@dataclass(slots=True)
class _Turn:
    """One call of `complete`, over however many requests it takes."""

    request: Request
    waiting: Waiting
    on_token: Callable[[str], None] | None
    priority: int
    bill: Bill
    billed: bool = False
    requests: int = 0
    seconds: float = 0.0
    streamed: bool = False

    def emit(self, token: str) -> None:
        self.streamed = True
        if self.on_token:
            self.on_token(token)

    def charge(self, model: Model, used: Usage) -> None:
        cost = prices.cost(model, used.input_tokens, used.output_tokens) or 0.0
        self.bill.usage += replace(used, cost=cost)
        self.billed = True


class ModelGateway:
    """Sends a team's model requests: queued, retried, timed out and adapted to each server.

    Building one does no I/O. `limiter` replaces the limiter that enforces a model's stated rates.
    """

    def __init__(self, limiter: LimiterFactory | None = None) -> None:
        self._limiter: LimiterFactory = limiter or (lambda _, *rates: MinuteLimiter(*rates))
        self._routes: dict[Model, _Route] = {}
        self._endpoints: dict[tuple[object, ...], Endpoint] = {}

    async def complete(
        self,
        model: Model,
        request: Request,
        *,
        waiting: Waiting = nullcontext,
        on_token: Callable[[str], None] | None = None,
        priority: int = 0,
        before_repeat: Bill | None = None,
    ) -> Reply:
        """One turn of a model, or of its fallback while it is down.

        Raises `ProviderRefused` when no request can succeed, `ContextOverflow` for a prompt that is
        too long, and `ModelError` for any other bad request. A higher `priority` is sent first.
        Every billed request is added to `before_repeat`, whose total is the reply's usage.
        """
        if request.force and not set(request.force) <= {
            tool["function"]["name"] for tool in request.tools
        }:
            raise ModelError(f"The tools {list(request.force)} are forced but not all offered.")
        turn = _Turn(request, waiting, on_token, priority, before_repeat or Bill())
        reply = await self._complete(model, turn)
        if on_token and reply.text and not turn.streamed:
            on_token(reply.text)
        return reply

    async def aclose(self) -> None:
        """Close the connections. The gateway opens new ones if it is used again."""
        for route in list(self._routes.values()):
            await route.connection.aclose()

    async def _complete(self, model: Model, turn: _Turn) -> Reply:
        route = self._routes.get(model)
        if route is None or route.connection.outdated():
            route = self._route(model)
        request = turn.request
        try:
            reply = await self._checked(route, turn)
        except Unavailable:
            assert model.fallback is not None
            turn.request = request
            return await self._complete(as_model(model.fallback), turn)
        usage, retries = turn.bill.usage, turn.requests - 1
        return replace(reply, usage=usage, model=model.name, seconds=turn.seconds, retries=retries)

    async def _checked(self, route: _Route, turn: _Turn) -> Reply:
        """Ask, and ask again under a schema if the reply shows that the server ignored tools."""
        request = turn.request
        reply, used = await self._adapted(route, turn, route.dialect)
        if used.by_schema(request) or not route.connection.compatible or not request.tools:
            return reply
        route.sees_tools |= bool(reply.calls)
        if not route.sees_tools and dialect.dropped_tools(request, reply):
            second, _ = await self._adapted(route, turn, replace(route.dialect, tools=False))
            # A server that counts no more with the tools spelled out was not counting at all.
            if second.usage.input_tokens > reply.usage.input_tokens:
                route.dialect, reply = replace(route.dialect, tools=False), second
            else:
                route.sees_tools = True
        elif dialect.ignored_force(request, reply):
            route.dialect = replace(route.dialect, forces=False)
            reply, _ = await self._adapted(route, turn, route.dialect)
        return reply

    async def _adapted(self, route: _Route, turn: _Turn, tried: Dialect) -> tuple[Reply, Dialect]:
        """Ask, leaving out whatever the server rejects, and remember that if it then answers."""
        model, request = route.model, turn.request
        lasting = None
        while True:
            try:
                reply = await self._send(route, turn, tried)
            except (KingpostError, Unavailable, AssertionError):
                raise
            except Exception as error:
                said = wording(error)
                if status_of(error) in (400, 403) and any(code in said for code in _FILTERED):
                    turn.charge(model, Usage(model_calls=1))
                    return Reply(finish="filter"), tried
                if dialect.limit_too_high(model, turn.request, said):
                    turn.request = replace(turn.request, max_tokens=None)
                    continue
                body = dialect.body(model, turn.request, tried)
                failure = _classify(route.connection, error)
                if failure.kind == "overflow":
                    raise ContextOverflow(
                        f"{route.connection.name} cannot take so long a prompt ({failure.detail})."
                    ) from error
                plainer = dialect.after_rejection(tried, model, body, said)
                if plainer is None or plainer == tried:
                    raise ModelError(
                        f"{route.connection.name} failed this request ({failure.detail})."
                    ) from error
                tried = plainer
                if not dialect.about_this_schema(said):
                    lasting = plainer
            else:
                route.dialect = lasting or route.dialect
                if tried.by_schema(request):
                    reply = schema_calls.read(reply, request)
                return reply, tried

    async def _send(self, route: _Route, turn: _Turn, used: Dialect) -> Reply:
        model, request, endpoint = route.model, turn.request, route.endpoint
        by_schema = used.by_schema(request) and bool(request.tools)
        # An action's JSON is no answer, so it is not streamed.
        on_token = turn.emit if turn.on_token and not by_schema else None
        tokens = count_request(request) if endpoint.limiter or model.context_tokens else 0
        if model.context_tokens and tokens > model.context_tokens:
            # Some servers would cut the prompt short without a word.
            raise ContextOverflow(
                f"{route.connection.name} takes {model.context_tokens} tokens, "
                f"and this prompt has about {tokens}."
            )
        tokens += request.max_tokens or model.max_tokens or 0

        async def attempt() -> replies.Completion:
            if turn.billed and turn.bill.renew:
                turn.request = replace(turn.request, max_tokens=await turn.bill.renew())
            turn.requests, turn.billed = turn.requests + 1, False
            asked = dialect.sendable(turn.request) if route.connection.compatible else turn.request
            body, started = dialect.body(model, asked, used), time.monotonic()
            try:
                completion = await route.connection.send(body, on_token, used)
            except Exception as error:
                if lost := _billed_for(error, request, began=turn.streamed):
                    turn.charge(model, lost)
                raise
            turn.seconds += time.monotonic() - started
            return completion

        completion = await endpoint.call(
            attempt,
            retry=True,
            waiting=turn.waiting,
            priority=turn.priority,
            tokens=tokens,
            divert=model.fallback is not None,
        )
        reply = replies.read(completion, request, model.name)
        turn.charge(model, reply.usage)
        if endpoint.limiter and reply.usage.tokens > tokens:
            await endpoint.limiter.charge(reply.usage.tokens - tokens)
        return reply

    def _route(self, model: Model) -> _Route:
        from kingpost.models.providers.choice import connect

        connection = connect(model)
        # Providers meter by key and model, so variants of one model share its limits.
        key = (connection.url or id(model.chat), connection.key, model.name)
        endpoint = self._endpoints.get(key)
        if endpoint is None:
            endpoint = Endpoint(
                connection.name,
                attempts=_ATTEMPTS,
                persist=True,
                patience=model.patience,
                settle=_SETTLE_LOCAL if connection.local else _SETTLE_REMOTE,
                classify=lambda error: _classify(connection, error),
            )
            endpoint = self._endpoints.setdefault(key, endpoint)  # Another thread may be first.
        if endpoint.limiter is None and (model.requests_per_minute or model.tokens_per_minute):
            metered = f"{connection.name} {digest(connection.key)}"  # providers count by key
            rates = model.requests_per_minute, model.tokens_per_minute
            endpoint.limiter = self._limiter(metered, *rates)
        sees_tools = connection.official or model.tool_calling != "auto"
        route = _Route(model, connection, endpoint, connection.first_dialect(), sees_tools)
        if (known := self._routes.setdefault(model, route)).connection.outdated():
            self._routes[model] = known = route
        return known


def _billed_for(error: Exception, request: Request, began: bool) -> Usage | None:
    """What a failed request cost: as reported, or the prompt if the model had set to work."""
    if isinstance(error, BrokenReply) and error.partial:
        return replies.read(error.partial, request, "").usage
    if isinstance(error, TimeoutError) or (began and status_of(error) is None):
        return Usage(count_request(request), model_calls=1, estimated=True)
    return None


def _classify(connection: Connection[Any], error: BaseException) -> Failure:
    failure = classify_model(error)
    if failure.kind == "failed" and dialect.lacks_tools(wording(error)):
        failure = replace(failure, kind="rejected")  # llama.cpp says so with a 500.
    if len(connection.key) >= 8:
        failure = replace(failure, detail=failure.detail.replace(connection.key, "[key]"))
    return failure
