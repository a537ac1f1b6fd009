"""Starts runs and continues them, each to its end or its next pause."""

import asyncio
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import TYPE_CHECKING

from kingpost.control.batching import in_order
from kingpost.control.stopping import end_unheld
from kingpost.control.streaming import typed
from kingpost.core.errors import Conflict, LeaseLost, QueueFull
from kingpost.core.recording import Recording
from kingpost.core.run import Run
from kingpost.core.semaphore import PrioritySemaphore
from kingpost.core.task import Task
from kingpost.runtime.background import CONTINUING
from kingpost.runtime.services import Services
from kingpost.store.journal import Journal

if TYPE_CHECKING:
    from kingpost.graphs.team_graph import TeamGraph

_STARTING = 32
"""Runs that are being stored at once. Hundreds would go through their first moves in lockstep,
and leave the provider idle until the last of them had."""


class Driver:
    """At most `max_running` runs go on at once, and `max_queued` more wait, by priority."""

    def __init__(self, services: Services, max_running: int, max_queued: int) -> None:
        self.services = services
        self._gate, self._room = PrioritySemaphore(max_running), max_running + max_queued
        self._starting = PrioritySemaphore(_STARTING)
        self._max_queued, self._callers = max_queued, 0
        self._deadlines: dict[asyncio.AbstractEventLoop, dict[str, asyncio.TimerHandle]] = {}
        self._in_background: Counter[str] = Counter()
        self.draining = False
        """While it is set, runs that have not started stay stored, for the next process."""

    @cached_property
    def graph(self) -> "TeamGraph":
        from kingpost.graphs.team_graph import build_graph

        return build_graph(self.services, typed)

    async def run(self, task: Task) -> Run:
        record = self.services.record_for(task)
        with self._admitted():
            async with self._gate.slot(record.priority):
                async with self._starting.slot(record.priority):
                    journal = await self.services.begin(record)
                run = journal and await self._visit(journal)
            run = run or await self.proceed(record.id)
        if run.approvals and self.services.spec.on_approval:
            await self.services.background.told(run.id)
        return run

    async def submit(self, task: Task) -> Run:
        """Store a run, and go on with it in the background."""
        record = self.services.record_for(task)
        with self._admitted():
            created = await self.services.begin(record, hold=False)
        self.in_background(record.id)
        return (
            record.to_run(Recording()) if created else await self.services.store.runs.get(record.id)
        )

    def in_background(self, id: str) -> None:
        """Continue a run without waiting for it."""

        async def proceed() -> None:
            try:
                await self.proceed(id)
            finally:
                self._in_background[id] -= 1
                if not self._in_background[id]:
                    del self._in_background[id]

        self._in_background[id] += 1
        self.services.background.spawn(proceed(), CONTINUING)

    async def proceed(self, id: str) -> Run:
        """The run once it has ended or paused, here or in whichever process has it."""
        runs, pause = self.services.store.runs, 0.02
        while True:
            record = await runs.record(id)
            self.services.check_owner(record)
            if record.status != "running":
                run = await runs.get(id)
                if run.status != "running" and not is_overdue(run):
                    if run.status == "waiting":
                        await self.services.check_unchanged(record)
                    return run
            async with self._gate.slot(record.priority):
                if self.draining:
                    return await runs.get(id)
                journal = await self.services.take(id)
                if journal and (ended := await self._visit(journal)):
                    return ended
            if journal is None:
                await asyncio.sleep(pause := min(pause * 1.5, 0.5))

    async def drive(self, journal: Journal) -> Run:
        """Go on with a run that the caller holds."""
        return await self._visit(journal) or await self.proceed(journal.record.id)

    async def unattended(self) -> list[str]:
        """The ids of the runs that a crash has orphaned, or whose deadline has passed."""
        store, team = self.services.store, self.services.spec.name
        ids = await store.leases.orphans(team)
        ids += await store.approvals.overdue_runs(team)
        return [id for id in dict.fromkeys(ids) if id not in self._in_background]

    async def recover(self) -> list[Run]:
        async def continued(id: str) -> Run:
            with suppress(Conflict):  # its code has changed, so it is kept as it is
                return await self.proceed(id)
            return await self.services.store.runs.get(id)

        return [run async for run in in_order(await self.unattended(), continued, 256)]

    def stop_timers(self) -> None:
        """Forget the deadlines being watched on this event loop."""
        for timer in self._deadlines.pop(asyncio.get_running_loop(), {}).values():
            timer.cancel()

    @contextmanager
    def _admitted(self) -> Iterator[None]:
        if self._callers + len(self._in_background) >= self._room:
            raise QueueFull(
                f"{self._max_queued:,} runs are already waiting to start. "
                "Try again later, use batch, or raise max_queued."
            )
        self._callers += 1
        try:
            yield
        finally:
            self._callers -= 1

    async def _visit(self, journal: Journal) -> Run | None:
        """Invoke the graph once. None means that the run is not yet at rest."""
        from kingpost.runtime.execution import Execution
        from kingpost.runtime.invocation import Visit
        from kingpost.runtime.snapshot import shown_input

        record, graph = journal.record, self.graph
        if record.ended is not None:
            await journal.release()
            return journal.run()
        try:
            visit = Visit(self.services, await Execution.of(self.services, journal))
            # The journal is the truth, so a later visit enters at intake, wherever the last ended.
            state, config = {"input": shown_input(record.input)}, {"thread_id": record.id}
            async for _ in graph.astream(
                state, {"configurable": config}, stream_mode=[], visit=visit
            ):
                pass
        except LeaseLost:
            return None
        except Conflict:
            if not is_overdue(journal.run()):
                raise
            await end_unheld(self.services.store, record.id)
            return None
        run = journal.run()
        self._watch_deadline(run)
        return None if run.status == "running" else run

    def _watch_deadline(self, run: Run) -> None:
        loop = asyncio.get_running_loop()
        if timer := self._deadlines.get(loop, {}).pop(run.id, None):
            timer.cancel()
        if deadline := min(filter(None, (ask.deadline for ask in run.approvals)), default=None):
            timer = loop.call_later(deadline - time.time() + 0.01, self._deadline_reached, run.id)
            self._deadlines.setdefault(loop, {})[run.id] = timer

    def _deadline_reached(self, id: str) -> None:
        del self._deadlines[asyncio.get_running_loop()][id]
        self.in_background(id)


def is_overdue(run: Run) -> bool:
    now = time.time()
    return run.status == "waiting" and any(a.deadline and a.deadline <= now for a in run.approvals)
