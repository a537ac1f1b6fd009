"""The driver of a team that is given `temporal=`: it stores runs, and workers do them."""

import asyncio
import logging
import os
import re
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from contextvars import Context
from functools import cache
from typing import TYPE_CHECKING, TypeVar

from kingpost.control.driver import Driver
from kingpost.core.errors import Halted, KingpostError, StoreError
from kingpost.core.events import Ended, Event
from kingpost.core.extras import needing
from kingpost.core.recording import Recording
from kingpost.core.run import Run
from kingpost.core.task import Task
from kingpost.runtime.background import CONTINUING
from kingpost.runtime.engine import Engine, needs_work
from kingpost.runtime.nesting import enter
from kingpost.store.cluster.handovers import Handovers, WorkItem
from kingpost.store.runs import RunRecord

if TYPE_CHECKING:
    from kingpost.control.temporal import Temporal

T = TypeVar("T")
_Waiters = dict[asyncio.Future[None], str]

POLL_SECONDS = 0.1
_SUSPICIOUS_SECONDS = 5.0
_ADDRESS = re.compile(r"(\[[0-9a-fA-F:]+\]|[\w.-]+):\d{1,5}")

log = logging.getLogger("kingpost")


@cache
def _connecting_process() -> int:
    """The id of the process that first asked. Its forks inherit the answer."""
    return os.getpid()


class RemoteDriver(Driver):
    """Replays, forks and evaluations stay in this process, since they are about its code."""

    def __init__(self, engine: Engine, address: str) -> None:
        if not isinstance(address, str) or not _ADDRESS.fullmatch(address):
            shown = str(address).rpartition("@")[2][:80]
            raise KingpostError(f'temporal="{shown}" should be HOST:PORT, such as localhost:7233.')
        super().__init__(engine)
        self.address = address
        self._handovers = Handovers(self.store.database, self.services.spec.name)
        self._temporal: Temporal | None = None
        self._connecting: asyncio.Future[Temporal] | None = None
        self._waiters: dict[asyncio.AbstractEventLoop, _Waiters] = {}
        self._checked_workers = False
        self.store.drivers.append(self._hear)

    async def temporal(self) -> "Temporal":
        """The server, connected on first use."""
        if _connecting_process() != os.getpid():
            raise Halted("Temporal cannot be used in a process that was forked after it connected.")
        if self._temporal is None:
            with needing("cluster", "Temporal"):
                from kingpost.control.temporal import Temporal
            begun = self._connecting
            if begun is None or begun.done() or begun.get_loop() is not asyncio.get_running_loop():
                begun = asyncio.ensure_future(Temporal.connect(self.address, self._handovers))
            self._connecting = begun
            self._temporal = await asyncio.shield(begun)
        return self._temporal

    async def _temporal_if_usable(self) -> "Temporal | None":
        """Its client crashes in a forked child, whose runs the workers then find by themselves."""
        return await self.temporal() if _connecting_process() == os.getpid() else None

    async def _run(self, task: Task) -> Run:
        if task.simulation is not None:
            return await super()._run(task)
        record = await self.engine.record_for(task)
        enter(record, self.store)
        with self.engine.queued():
            if await self._store(record):
                await self._rest(record.id)
            return await self.proceed(record.id)

    async def submit(self, task: Task) -> Run:
        if task.simulation is not None:
            return await super().submit(task)
        record = await self.engine.record_for(task)
        if await self._store(record):
            return record.to_run(Recording())
        self.in_background(record.id)
        return await self.store.runs.get(record.id)

    def in_background(self, id: str) -> None:
        async def hand_over() -> None:
            record = await self.store.runs.record(id)
            if record.mode != "live":
                Driver.in_background(self, id)
            elif record.callers:
                await self._from_the_top(record, wait=False)
            elif record.ended is None:
                await self._tell(id)

        self.services.background.spawn(hand_over(), "Telling Temporal")

    async def proceed(self, id: str, variables: Context | None = None) -> Run:
        while True:
            record, events = await self.store.runs.load(id)
            if record.mode != "live":
                return await super().proceed(id, variables)
            self.services.check_owner(record)
            run = record.to_run(Recording(events))
            if not needs_work(run):
                return await self.store.runs.up_to_date(run)
            # A child is done by the workers of the run at the top of its family.
            await (self._from_the_top(record) if record.callers else self._tell(id))
            await self._rest(id)

    async def unattended(self) -> list[str]:
        return [item.run for item in await self._handovers.untold()]

    async def stranded(self) -> tuple[dict[str, str], list[str]]:
        return (await super().stranded())[0], []  # it is for the workers to try them

    async def _store(self, record: RunRecord) -> bool:
        """Store a run and hand it over. False means that the same run is stored already."""
        temporal = await self._temporal_if_usable()
        # Few at a time, or the workers would find a burst of runs untold and each tell it too.
        async with self.engine.storing.slot(record.priority):
            if (
                await _twice(lambda: self.engine.version_of(record).begin(record, hold=False))
                is None
            ):
                return False
            if temporal:
                await temporal.tell(WorkItem(record.id, record.priority, 0))
        return True

    async def _tell(self, id: str) -> None:
        temporal, item = await self._temporal_if_usable(), await self._handovers.work_item(id)
        if temporal:
            await temporal.tell(item)
        # So that the trouble of an earlier try is gone before anyone looks for it.
        await _twice(lambda: self.store.database.write(None))

    async def _rest(self, id: str) -> None:
        """Wait until a run needs no work. One query serves all who wait."""
        loop = asyncio.get_running_loop()
        if (waiters := self._waiters.get(loop)) is None:
            waiters = self._waiters[loop] = {}
            self.services.background.spawn(self._watch(waiters), CONTINUING)
        rested: asyncio.Future[None] = loop.create_future()
        waiters[rested] = id
        try:
            await rested
        finally:
            del waiters[rested]

    async def _watch(self, waiters: _Waiters) -> None:
        began, took = time.monotonic(), 0.0
        try:
            while waiters:
                await asyncio.sleep(max(POLL_SECONDS, min(4 * took, 2)))
                asked = time.monotonic()
                await self._look(dict(waiters))
                took = time.monotonic() - asked
                if asked - began > _SUSPICIOUS_SECONDS and not self._checked_workers:
                    await self._check_workers()
        finally:
            del self._waiters[asyncio.get_running_loop()]
            for rested in waiters:
                rested.cancel()

    async def _look(self, waiters: _Waiters) -> None:
        errors: dict[str, Exception | None]
        try:
            busy = await self._handovers.busy(set(waiters.values()))
            errors = {id: None for id in waiters.values() if id not in busy}
            errors |= {id: Halted(trouble) for id, trouble in busy.items() if trouble}
        except Exception as error:
            errors = dict.fromkeys(waiters.values(), error)
        for rested, id in waiters.items():
            if id in errors and not rested.done():
                if problem := errors[id]:
                    rested.set_exception(problem)
                else:
                    rested.set_result(None)

    async def _check_workers(self) -> None:
        self._checked_workers = True
        if (temporal := await self._temporal_if_usable()) and await temporal.lacks_workers():
            log.warning(
                'No worker has the team "%s" on %s, so its runs wait. Start one with '
                "`kingpost worker TEAM --temporal %s` and the same --db.",
                self.services.spec.name,
                self.store.database.backend.name,
                self.address,
            )

    def _hear(self, event: Event) -> None:
        async def dismiss() -> None:
            if temporal := await self._temporal_if_usable():
                await temporal.dismiss(event.run)

        if isinstance(event, Ended) and event.status == "cancelled":
            self.services.background.spawn(dismiss(), "Telling Temporal")


async def _twice(write: Callable[[], Awaitable[T]]) -> T:
    """For a write that is safe to repeat, whose commit a restart of the server may cut off."""
    with suppress(StoreError):
        return await write()
    return await write()
