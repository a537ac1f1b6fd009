"""Starts runs and continues them, each to its end or its next pause."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from contextvars import Context
from functools import cached_property
from typing import TYPE_CHECKING, Any

from kingpost.control import reopening
from kingpost.control.batching import in_order
from kingpost.control.public_events import Describer
from kingpost.core.errors import Conflict, LeaseLost, Stranded
from kingpost.core.events import UndoRequested
from kingpost.core.recording import Recording
from kingpost.core.run import PAUSED, Run
from kingpost.core.task import Task
from kingpost.runtime import directory
from kingpost.runtime.background import CONTINUING
from kingpost.runtime.decisions import Decision, decide, standing
from kingpost.runtime.delegation import run_as_child
from kingpost.runtime.engine import Engine, is_overdue, needs_work
from kingpost.runtime.invocation import Invocation
from kingpost.runtime.nesting import outer_step
from kingpost.runtime.signalling import send
from kingpost.runtime.unheld import end_unheld
from kingpost.runtime.variables import callers, nobodys, within
from kingpost.store import timers
from kingpost.store.journal import Journal
from kingpost.store.runs import RunRecord

if TYPE_CHECKING:
    from kingpost.graphs.team_graph import TeamGraph

_WAKING_AT_ONCE, _WAKING_PAUSE = 50, 0.1
"""A crowd that is due together is taken in parts, so that every process gets some."""


class Driver:
    """It takes a run's lease, and then invokes the graph."""

    def __init__(self, engine: Engine) -> None:
        self.engine, self.services, self.store = engine, engine.current, engine.store
        self.team: directory.Member | None = None
        self.draining = False
        """While it is set, runs that have not started stay stored, for the next process."""

    @cached_property
    def graph(self) -> "TeamGraph":
        from kingpost.graphs.team_graph import build_graph

        return build_graph(self.engine, Describer)

    async def run(self, task: Task) -> Run:
        """A new run. One that a worker's code asks for is its step's child, if it can be."""
        if self.team and outer_step() and (child := await run_as_child(self.team, task)):
            return child
        return await self._run(task)

    async def _run(self, task: Task) -> Run:
        record = await self.engine.record_for(task)
        id, starters = record.id, self.engine.starters
        if record.session:  # while it waits for its turn, a later turn's caller may run it
            starters.setdefault(id, callers())
        try:
            with self.engine.queued():
                run = await self._invoke(lambda invocation: invocation.start(record))
                run = run or await self.proceed(record.id, callers())
        finally:
            if id not in self.engine.in_background:
                starters.pop(id, None)
        for asker in {ask.run for ask in run.approvals}:
            await self.engine.version_of(record).courier.told(asker)
        return run

    async def submit(self, task: Task) -> Run:
        """Store a run, and go on with it in the background."""
        record = await self.engine.record_for(task)
        with self.engine.queued():
            created = await self.engine.version_of(record).begin(record, hold=False)
        self.engine.starters.setdefault(record.id, callers())
        self.in_background(record.id)
        return record.to_run(Recording()) if created else await self.store.runs.get(record.id)

    def in_background(self, id: str) -> None:
        """Continue a run without waiting for it."""
        counts = self.engine.in_background

        async def proceed() -> None:
            try:
                await self.proceed(id)
            finally:
                counts[id] -= 1
                if not counts[id]:
                    del counts[id]
                    self.engine.starters.pop(id, None)

        counts[id] += 1
        self.services.background.spawn(proceed(), CONTINUING)

    async def proceed(self, id: str, variables: Context | None = None) -> Run:
        """The run once it has ended or paused, here or in whichever process has it. It sees the
        context `variables` of its starter, if they are known, and none of the caller's."""
        return await self._proceed_here(id, variables, from_above=False)

    async def start_child(self, record: RunRecord) -> Run:
        """A step's child, new or stored, once it is at rest. Its parent's process does the work."""
        run = await self._invoke(lambda invocation: invocation.start(record))
        return run or await self.continue_child(record.id)

    async def continue_child(self, id: str) -> Run:
        return await self._proceed_here(id, callers(), from_above=True)

    async def reopen_child(self, id: str, undo: UndoRequested | None) -> None:
        """Set a child going again for its parent: to undo its writes, or else to be retried."""
        owner = await self.engine.owner(id)
        (variables := callers()).run(reopening.FOR_PARENT.set, True)
        await within(
            variables, reopening.undo(owner, id, undo) if undo else reopening.retry(owner, id)
        )

    async def _from_the_top(self, record: RunRecord, wait: bool = True) -> None:
        """Go on with the run at the top of a child's family, if its team is in this process.
        If it is not, it has been woken for whichever process has that team."""
        top, outer = record.callers[0], outer_step()
        team = directory.find(self.services, top["team"], top["version"])
        if team and not (outer and outer.journal.record.root == record.root):
            with suppress(Conflict):  # its code has changed, so it is kept as it is
                await team.driver.go_on(record.root, wait)

    async def _proceed_here(
        self, id: str, variables: Context | None = None, from_above: bool = True
    ) -> Run:

        async def take(invocation: Invocation) -> bool:
            admitted = await invocation.admit(record)
            return admitted and not self.draining and await invocation.take(record)

        runs, pause = self.store.runs, 0.02
        while True:
            record = await runs.record(id)
            self.services.check_owner(record)
            if record.status != "running":
                run = await runs.get(id)
                if not needs_work(run):
                    if run.status == "waiting":
                        await self.engine.version_of(record).check_fit(record)
                    return run
            if record.callers and not from_above:
                await self._from_the_top(record)
                from_above = True
                continue
            seen = self.engine.starters.get(id, nobodys()) if variables is None else variables
            if rested := await within(seen, self._invoke(take)):
                return rested
            if self.draining:
                return await runs.get(id)
            await asyncio.sleep(pause := min(pause * 1.5, 0.5))

    async def drive(self, journal: Journal) -> Run:
        """Go on with a run that the caller holds."""
        run = await self._invoke(lambda invocation: invocation.hold(journal))
        return run or await self.proceed(journal.record.id)

    async def get(self, id: str) -> Run:
        """Look a run up, after acting on a deadline or the end of a sleep, if that has passed."""
        run = await self.store.runs.get(id)
        ours = run.team == self.services.spec.name and run.status in PAUSED
        return await self._as_far_as_it_goes(id) if ours and needs_work(run) else run

    async def _as_far_as_it_goes(self, id: str) -> Run:
        with suppress(Conflict):  # its code has changed, so it is kept as it is
            return await self.proceed(id)
        return await self.store.runs.get(id)

    async def decide(self, id: str, decision: Decision, wait: bool) -> Run:
        """Store a person's decision on a request, and go on with its run."""
        known = await standing(self.store, id)
        run = self._own_run(known.record)
        try:
            await decide(self.engine.version_of(known.record), id, decision, known)
        except Conflict:
            await self.get(run)  # acts on a passed deadline
            raise
        return await self.go_on(run, wait)

    def _own_run(self, record: RunRecord) -> str:
        """This team's run in a child's family: the outermost, if there are several."""
        line = [*record.callers, {"run": record.id, "team": record.team, "version": record.version}]
        versions = {version.spec.version for version in self.engine.versions}
        named = [run for run in line if run["team"] == self.services.spec.name]
        return str(
            next((r for r in named if r["version"] in versions), (named or line[-1:])[0])["run"]
        )

    async def signal(
        self, run: str, name: str, value: Any, id: str | None, by: str | None, wait: bool
    ) -> Run:
        """Store a signal. A run that was already at work is not waited for, since the sender may
        be one of its own tools."""
        before = await send(self.services, run, name, value, id, by)
        return await self.go_on(run, wait and before in PAUSED)

    async def wake_due(self) -> None:
        """Go on with the sleeping runs that are due, as far as there are places for them, and
        set the alarm for the next."""
        engine, about = self.engine, (self.store.database, self.services.spec.name)
        wake = await timers.next_wake(*about)
        if wake is None or self.draining:
            return
        _ = self.graph  # now, or the first run that is due would wait for its imports
        if wake <= time.time():
            room = min(engine.max_running - len(engine.in_background), _WAKING_AT_ONCE)
            for id in await timers.rouse(*about, room) if room > 0 else ():
                self.in_background(id)
            wake = await timers.next_wake(*about)
        engine.set_alarm(wake and max(wake, time.time() + _WAKING_PAUSE))

    def on_alarm(self) -> None:
        self.services.background.spawn(self.wake_due(), CONTINUING)

    async def go_on(self, id: str, wait: bool) -> Run:
        if wait:
            return await self.proceed(id)
        self.in_background(id)
        return await self.store.runs.get(id)

    async def unattended(self) -> list[str]:
        """The ids of the runs that a crash has orphaned, or whose deadline has passed."""
        ids = await self.store.leases.orphans(self.services.spec.name)
        ids += await self.store.approvals.overdue_runs(self.services.spec.name)
        return [id for id in dict.fromkeys(ids) if id not in self.engine.in_background]

    async def stranded(self) -> tuple[dict[str, str], list[str]]:
        """Why each stranded run cannot go on, and those that this process has yet to try."""
        reasons, engine = await self.store.leases.stranded(self.services.spec.name), self.engine
        engine.stranded.intersection_update(reasons)
        return reasons, sorted(reasons.keys() - engine.stranded - engine.in_background.keys())

    async def recover(self) -> list[Run]:
        await timers.rouse(self.store.database, self.services.spec.name, None)
        self.engine.stranded.clear()
        ids = dict.fromkeys([*await self.unattended(), *(await self.stranded())[1]])
        runs = [run async for run in in_order(ids, self._as_far_as_it_goes, 256)]
        await self.services.courier.told(None, patience=30)
        return runs

    async def advance(self, invocation: Invocation) -> None:
        """Take a held run to its end or its next pause."""
        await self.graph.go_on(invocation)

    async def _invoke(self, hold: Callable[[Invocation], Awaitable[bool]]) -> Run | None:
        """Invoke the graph once, if `hold` gets the run. None means that it is not yet at rest."""
        invocation = Invocation(self.engine, self._proceed_here)
        try:
            async with invocation:
                if await hold(invocation) and invocation.run and not invocation.run.record.ended:
                    await self.advance(invocation)
        except LeaseLost:
            return None
        except Conflict as error:
            # A rejection or a deadline takes effect though there is no code to go on with.
            journal = invocation.journal
            if journal is None or not (journal.recording.just_refused or is_overdue(journal.run())):
                raise
            cause = error.cause if isinstance(error, Stranded) else "it lacks a setting"
            await end_unheld(self.store, journal.record.id, cause)
            return None
        run = invocation.journal.run() if invocation.journal else None
        if run is None or run.status == "running":
            return None
        signed = any(ask.approvers > 1 for ask in run.approvals)
        return await self.store.runs.up_to_date(run) if signed else run
