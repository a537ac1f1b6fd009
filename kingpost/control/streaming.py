"""A run's journal as typed events: first what has happened, then what happens, in any process."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterator
from contextlib import suppress

from kingpost.core import events as e
from kingpost.core.errors import NotFound
from kingpost.core.events import Event
from kingpost.core.run import Run
from kingpost.events import (
    ApprovalNeeded,
    Finished,
    RunEvent,
    StepFinished,
    StepStarted,
    Tokens,
    ToolCalled,
)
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
                        for event in (
                            reader.token(live)
                            if isinstance(live, e.Token)
                            else reader.stored([live])
                        ):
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
    """Gives each event once, though it may be both heard and read."""

    def __init__(self, seq: int) -> None:
        self.seq = seq
        self._spoken: set[str] = set()
        self._told: set[str] = set()

    def token(self, event: e.Token) -> Iterator[RunEvent]:
        if event.key not in self._told:
            self._spoken.add(event.key)
            yield Tokens(0, str(event.step), event.worker, event.text)

    def stored(self, events: list[Event]) -> Iterator[RunEvent]:
        for event in events:
            if event.seq > self.seq:
                self.seq = event.seq
                if isinstance(event, e.ModelCalled):
                    if event.key in self._spoken:
                        continue
                    self._told.add(event.key)
                if found := typed(event):
                    yield found


def typed(event: Event) -> RunEvent | None:
    """The public form of a journal event, if it has one."""
    seq, step = event.seq, str(event.step)
    match event:
        case e.Routed():
            return StepStarted(seq, step, event.worker, event.reason)
        case e.ModelCalled() if event.reply.text:
            return Tokens(seq, step, event.worker, event.reply.text)
        case e.CallEnded():
            outcome = event.status, event.result, event.error
            return ToolCalled(seq, step, event.worker, event.tool, event.args, *outcome)
        case e.Asked():
            return ApprovalNeeded(seq, event.request)
        case e.Result():
            return StepFinished(seq, step, "done", event.value, "")
        case e.Ending():
            return StepFinished(seq, step, event.status, None, event.reason)
    return None
