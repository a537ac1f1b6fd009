"""The gateway that every model call passes."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from kingpost.core.chat import Reply, Request, Usage
from kingpost.core.errors import ContextOverflow, KingpostError, ModelError, ProviderRefused
from kingpost.core.jsonish import digest
from kingpost.models import prices
from kingpost.models.bill import Bill
from kingpost.models.endpoint import Endpoint, Waiting
from kingpost.models.failures import BrokenReply, Failure, status_of
from kingpost.models.limits.admission import Unavailable
from kingpost.models.limits.rates import MinuteLimiter, RateLimiter
from kingpost.models.model import Model, as_model
from kingpost.models.providers import dialect, errors, replies, schema_calls
from kingpost.models.providers.dialect import Dialect
from kingpost.models.tokens import count_request

if TYPE_CHECKING:
    from kingpost.models.providers.connection import Connection

LimiterFactory = Callable[[str, float | None, float | None], RateLimiter]
"""Makes a limiter from an endpoint's name, its requests a minute and its tokens a minute."""

OnFailure = Callable[[str, str], object]
"""Is told a provider's name and its error."""

_ATTEMPTS = 10
_USUAL_THROTTLES = 5
_BILLED_FAILURES = 5
_TURNS_TO_GIVE_WAY = 16
"""About as many turns of the event loop as a new run takes to reach its first request."""
# About how long a refusal takes to come back, from this machine and from another.
_SETTLE_LOCAL, _SETTLE_REMOTE = 0.004, 0.05


@dataclass(slots=True)
class _Route:
    model: Model
    connection: Connection[Any]
    endpoint: Endpoint
    dialect: Dialect
    sees_tools: bool
    served_by: str


@dataclass(slots=True)
class _Turn:
    """One call of `complete`, over however many requests it takes."""

    request: Request
    waiting: Waiting
    on_token: Callable[[str], None] | None
    priority: int
    bill: Bill
    on_failure: OnFailure | None
    billed: bool = False
    wasted: int = 0
    corrected: bool = False
    requests: int = 0
    seconds: float = 0.0
    streamed: bool = False

    def emit(self, token: str) -> None:
        self.streamed = True
        if self.on_token:
            self.on_token(token)

    def charge(self, model: Model, used: Usage) -> None:
        if used.unpriced:
            counts = used.input_tokens, used.output_tokens, used.cached_tokens
            if (cost := prices.cost(model, *counts, used.cache_write_tokens)) is not None:
                used = replace(used, cost=cost, unpriced=False)
        self.bill.usage += used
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
        bill: Bill | None = None,
        on_failure: OnFailure | None = None,
    ) -> Reply:
        """One turn of a model, or of its fallback while it is down.

        Raises `ProviderRefused` when no request can succeed, `ContextOverflow` for a prompt that is
        too long, and `ModelError` for any other bad request. A higher `priority` is sent first.
        Every billed request is added to `bill`, whose total is the reply's usage.
        `on_failure` hears of the first error that is waited out.
        """
        if request.force and not set(request.force) <= {
            tool["function"]["name"] for tool in request.tools
        }:
            raise ModelError(f"The tools {list(request.force)} are forced but not all offered.")
        turn = _Turn(request, waiting, on_token, priority, bill or Bill(), on_failure)
        reply = await self._complete(model, turn)
        if on_token and reply.text and not turn.streamed:
            on_token(reply.text)
        return reply

    async def give_way(self, priority: int) -> None:
        """Hold new work back for a moment, if its requests would only join a queue.

        Sending a request takes several turns of the event loop. A flood of new runs makes each turn
        long, and the provider would stand idle meanwhile. No wait is for the provider itself.
        """
        for _ in range(_TURNS_TO_GIVE_WAY):
            if not any(each.has_waiting(priority) for each in list(self._endpoints.values())):
                return
            await asyncio.sleep(0)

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
        except ProviderRefused:
            route.connection.refused = True
            raise
        return replace(
            reply,
            usage=turn.bill.usage,
            model=model.id,
            seconds=turn.seconds,
            retries=turn.requests - 1,
            provider=route.served_by,
        )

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
        lasting, seen = None, [tried]
        while True:
            try:
                reply = await self._send(route, turn, tried)
            except (KingpostError, Unavailable, AssertionError):
                raise
            except Exception as error:
                said = errors.wording(error)
                if dialect.limit_too_high(model, turn.request, said):
                    turn.request = replace(turn.request, max_tokens=None)
                    continue
                failure = errors.classify_model(error, route.connection.key)
                body = dialect.body(model, turn.request, tried, "")
                plainer = dialect.after_rejection(tried, model, body, said)
                if failure.kind == "overflow" or plainer is None or plainer in seen:
                    raise _final(route.connection.name, failure, said) from error
                seen.append(plainer)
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
        origin = route.connection.origin(used)
        tokens += request.max_tokens or model.max_tokens or 0

        async def attempt() -> replies.Completion:
            if turn.billed and turn.bill.renew:
                turn.request = replace(turn.request, max_tokens=await turn.bill.renew())
            turn.requests, turn.billed = turn.requests + 1, False
            body, started = dialect.body(model, turn.request, used, origin), time.monotonic()
            try:
                completion = await route.connection.send(body, on_token, used)
            except Exception as error:
                if (instead := errors.as_completion(error, request)) is None:
                    _note_failure(route, turn, error)
                    raise
                completion = instead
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
        reply = replies.read(completion, request, origin)
        turn.charge(model, reply.usage)
        if endpoint.limiter and reply.usage.tokens > tokens:
            await endpoint.limiter.charge(reply.usage.tokens - tokens)
        reason = completion["choices"][0]["message"].get(errors.WITHHELD)
        if reason and not turn.corrected:
            # Only the provider knows what it objects to. A second such call is left to the caller.
            said = f"Your tool call was not accepted, and nothing was done. {reason} Try again."
            messages = [*request.messages, {"role": "user", "content": said}]
            turn.request, turn.corrected = replace(turn.request, messages=messages), True
            return await self._send(route, turn, used)
        return reply

    def _route(self, model: Model) -> _Route:
        from kingpost.models.providers.choice import connect

        connection = connect(model)
        # Providers meter by key and model, so variants of one model share its limits.
        key = (connection.url or id(model.chat), connection.key, model.id)
        endpoint = self._endpoints.get(key)
        if endpoint is None:
            endpoint = Endpoint(
                connection.name,
                attempts=_ATTEMPTS,
                persist=True,
                patience=model.patience,
                settle=_SETTLE_LOCAL if connection.local else _SETTLE_REMOTE,
                classify=partial(errors.classify_model, key=connection.key),
            )
            endpoint = self._endpoints.setdefault(key, endpoint)  # Another thread may be first.
        if endpoint.limiter is None and (model.requests_per_minute or model.tokens_per_minute):
            metered = f"{connection.name} {digest(connection.key)}"  # providers count by key
            rates = model.requests_per_minute, model.tokens_per_minute
            endpoint.limiter = self._limiter(metered, *rates)
        sees_tools = connection.official or model.tool_calling != "auto"
        route = _Route(
            model, connection, endpoint, connection.first_dialect(), sees_tools, model.served_by()
        )
        if (known := self._routes.setdefault(model, route)).connection.outdated():
            self._routes[model] = known = route
        return known


def _note_failure(route: _Route, turn: _Turn, error: Exception) -> None:
    """Bill a failed request as reported, or for its prompt if the model had set to work, and tell
    of the first failure that is waited out."""
    failure = errors.classify_model(error, route.connection.key)

    if isinstance(error, BrokenReply) and error.partial:
        turn.charge(route.model, replies.read(error.partial, turn.request, "").usage)
        turn.wasted += 1
        if turn.wasted == _BILLED_FAILURES:  # Unlike an outage, this costs money to wait out.
            raise _final(route.connection.name, failure, "") from error
    elif isinstance(error, TimeoutError) or (turn.streamed and status_of(error) is None):
        prompt = count_request(turn.request)
        turn.charge(route.model, Usage(prompt, model_calls=1, estimated=True, unpriced=True))
    held_back = failure.kind == "throttled" and turn.requests > _USUAL_THROTTLES
    if turn.on_failure and (held_back or failure.kind in ("failed", "timeout", "unreachable")):
        tell, turn.on_failure = turn.on_failure, None
        tell(route.connection.name, failure.detail)


def _final(name: str, failure: Failure, said: str) -> ModelError:
    if failure.kind == "overflow":
        return ContextOverflow(f"{name} cannot take so long a prompt ({failure.detail}).")
    if dialect.lacks_files(said):
        return ModelError(
            f"{name} cannot take this image or file ({failure.detail}). Use a model that can."
        )
    return ModelError(f"{name} failed this request ({failure.detail}).")
