"""A run's events as server-sent events."""

import asyncio
import re
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing

from anyio import CancelScope
from fastapi.responses import Response, StreamingResponse

from kingpost.core.errors import KingpostError
from kingpost.core.jsonish import dumps
from kingpost.events import RunEvent
from kingpost.server.schemas import event_json
from kingpost.server.service import Service, sees_all
from kingpost.store.tokens import Token

HEARTBEAT_SECONDS = 15.0


async def frames(service: Service, who: Token, id: str, after: int) -> AsyncGenerator[str, None]:
    async with aclosing(service.team.events(id, after)) as events:
        async for event in events:
            yield _frame(event, sees_all(who))


def response(service: Service, who: Token, frames: AsyncGenerator[str, None]) -> Response:
    stream = _kept_alive(service, who, frames)
    return StreamingResponse(stream, 200, {"X-Accel-Buffering": "no"}, "text/event-stream")


async def _kept_alive(
    service: Service, who: Token, frames: AsyncGenerator[str, None]
) -> AsyncIterator[str]:
    """Until the frames end, the server shuts down or the token is revoked."""
    loop = asyncio.get_running_loop()
    closing = asyncio.ensure_future(service.sweeper.closing.wait())
    async with aclosing(frames) as events:
        coming, beat = asyncio.ensure_future(anext(events, None)), loop.time() + HEARTBEAT_SECONDS
        try:
            while not closing.done():
                await asyncio.wait(
                    [coming, closing], timeout=beat - loop.time(), return_when="FIRST_COMPLETED"
                )
                if loop.time() >= beat:
                    if who not in await service.tokens.list():
                        return
                    beat = loop.time() + HEARTBEAT_SECONDS
                    yield ": still here\n\n"  # proxies close a silent connection
                if coming.done():
                    if (event := coming.result()) is None:
                        return
                    coming = asyncio.ensure_future(anext(events, None))
                    yield event
        except KingpostError:
            # The status is sent already. The client connects again, and is told then.
            return
        finally:
            closing.cancel()
            coming.cancel()
            with CancelScope(shield=True):
                await asyncio.wait([coming])


def _frame(event: RunEvent, exact: bool) -> str:
    name = re.sub("(?<=.)(?=[A-Z])", "_", type(event).__name__).lower()
    place = f"id: {event.seq}\n" if event.seq else ""
    return f"{place}event: {name}\ndata: {dumps(event_json(event, exact))}\n\n"
