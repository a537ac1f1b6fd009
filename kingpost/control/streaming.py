"""A run's journal as typed events: first what has happened, then what happens, in any process."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterator
from contextlib import suppress

from kingpost.control.public_events import Describer
from kingpost.core import events as e
from kingpost.core.errors import NotFound
from kingpost.core.events import Event
from kingpost.core.run import Run
from kingpost.events import Finished, RunEvent
from kingpost.store.store import Store

POLL_SECONDS = 0.2


async def follow(
    store: Store, id: str, after: int = 0, work: Callable[[], Awaitable[Run]] | None = None
) -> AsyncGenerator[RunEvent, None]:
    """The events past `after`, until the run is at rest. `work` is what drives it, if anything;
    it is stopped when the listener leaves, and the run is kept."""
    heard: asyncio.Queue[Event | None] = asyncio.Queue()
    loop = asyncio.get_running_loop()
    with store.watching(id, lambda event: loop.call_soon_threadsafe(heard.put_nowait, event)):
        task = asyncio.ensure_future(work()) if work else None
        if task:
            task.add_done_callback(lambda _: heard.put_nowait(None))
        reader = _Reader(after)
        try:
            while True:
                # The status is read first, so that no event before it is missed.
                resting = bool(task.done() and task.result()) if task else await _at_rest(store, id)
                for event in reader.stored(await store.runs.events(id, reader.seq)):
                    yield event
                if resting:
                    yield Finished(reader.seq, task.result() if task else await store.runs.get(id))
                    return
                with suppress(TimeoutError):
                    while (live := await _next(heard)) and live.seq <= reader.seq + 1:
                        for event in reader.stored([live]):
                            yield event
                        if isinstance(live, e.Ended | e.Paused):
                            break
        finally:
            if task and task.cancel():
                await asyncio.wait([task])


async def _next(heard: asyncio.Queue[Event | None]) -> Event | None:
    async with asyncio.timeout(POLL_SECONDS):
        return await heard.get()


async def _at_rest(store: Store, id: str) -> bool:
    record = await store.runs.record(id)
    if record.pruned:
        raise NotFound(f'Run "{id}" was pruned, and its events with it.')
    return record.status != "running"


class _Reader:
    """Gives each event once, though it may be both heard and read. It reads from the start, since
    what is left to say of an answer depends on what was said."""

    def __init__(self, after: int) -> None:
        self.seq, self._after, self._describe = 0, after, Describer()

    def stored(self, events: list[Event]) -> Iterator[RunEvent]:
        for event in events:
            if event.seq > self.seq:
                self.seq = event.seq
                yield from (found for found in self._describe(event) if event.seq > self._after)
