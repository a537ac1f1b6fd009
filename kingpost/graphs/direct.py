"""The visit of a caller that is not `Team`: Studio, a parent graph, or a user's own code."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import ExitStack, suppress
from dataclasses import replace

from langgraph.config import get_config

from kingpost.core.errors import Conflict, KingpostError, NotFound
from kingpost.core.recording import Json, Recording
from kingpost.core.run import Simulation
from kingpost.core.task import Task, new_id
from kingpost.graphs.activity import Describe, reporting
from kingpost.graphs.lineage import Entry, Lineage, trace
from kingpost.nodes.finish import wind_up
from kingpost.nodes.supervisor import supervise
from kingpost.runtime.execution import Execution
from kingpost.runtime.forking import EDITABLE, fork
from kingpost.runtime.invocation import Visit, held
from kingpost.runtime.services import Services
from kingpost.runtime.snapshot import REFERENCE, edits
from kingpost.store.journal import Journal

SIMULATED = "Simulated: no write is really made."


class DirectVisit(Visit):
    """It makes or finds its run from the state. `stepping` says that the caller has set
    breakpoints, and `describe` is given if it listens to messages or custom events."""

    direct = True

    def __init__(
        self, services: Services, entry: Entry, *, stepping: bool, describe: Describe | None
    ) -> None:
        super().__init__(services)
        self._entry, self._stepping, self._describe = entry, stepping, describe
        self._lineage: Lineage | None = None
        self._finding = asyncio.Lock()
        self._reports = ExitStack()

    async def begin(self, state: Json) -> Execution:
        async with self._finding:  # A jump can start two nodes at once.
            return self.run or await self._begin(state)

    async def resume(self, state: Json) -> Execution:
        async with self._finding:
            return self.run or await self._resume(state)

    async def rejoin(self) -> Execution | None:
        """After a crash the supervisor takes the run up. But a fork has to name its own run at
        once, and with breakpoints the supervisor would send the same steps for ever."""
        async with self._finding:
            lineage = await self._trace(beginning=False)
            if self.run is None and (self._stepping or lineage.rewound):
                read = get_config()["configurable"]["__pregel_read"]
                run = await self._resume(read(["run", "at", *EDITABLE], False))
                await supervise(run)
                for id in list(run.assigned):
                    run.start(id)
        return self.run

    async def update(self) -> Json:
        run = self.run
        assert run is not None
        # A breakpoint ends the visit, which would stop a step in the middle of its write.
        while self._stepping and run.tasks:
            await asyncio.wait(run.tasks.values())
        if self._stepping and run.verdict and not self.verdict:
            self.verdict = await wind_up(run)  # the next visit could not know of it
        changed = await super().update()
        # The caller's checkpointer may be elsewhere, and must never be ahead of the journal.
        await run.journal.flush()
        return changed

    async def through(self, node: Callable[[Visit, Json], Awaitable[Json]], state: Json) -> Json:
        """Run a node, and mark what it says of a run that is not real."""
        update = await node(self, state)
        if "run" in update:
            update["thread"] = _thread()
        if self.run and not self.run.mode.real and ("reason" in update or "run" in update):
            update["reason"] = f"{SIMULATED} {update.get('reason', '')}".strip()
        return update

    async def close(self) -> None:
        self._reports.close()
        await super().close()

    async def _begin(self, state: Json) -> Execution:
        lineage = await self._trace(beginning=True)
        if state.get("replay"):
            return await self._hold(await self._replay(state["replay"]))
        # Before the run is stored: if this fails, nothing is left for `recover` to do unasked.
        await self.services.ready()
        input = state.get("input")
        if lineage.rewound and input == {REFERENCE: "input"} and "run" in state:
            input = (await self.services.store.runs.record(state["run"])).input
        # A form sends its empty fields as empty text.
        id, user, session = (state.get(key) or None for key in ("run_id", "user", "session"))
        task = Task(input, id=id, user=user, session=session)
        if not (lineage.rewound or lineage.astray) and (
            real := id or await self._id_for(task, lineage)
        ):
            try:
                journal = await self._start(replace(task, id=real))
            except Conflict:
                if id:
                    raise
                # This place in the thread has its real run already, made from another input.
            else:
                return await self._hold(journal)
        child = replace(task, id=f"fork-{new_id()[:14]}", simulation=Simulation("fork"))
        return await self._hold(await self._start(child))

    async def _resume(self, state: Json) -> Execution:
        """The run that a checkpoint belongs to or, if it is old or edited, a child of that run."""
        if "run" not in state:
            raise KingpostError('This thread has no run to go on with. Give it an "input".')
        lineage = await self._trace(beginning=False)
        record, events = await self.services.store.runs.load(state["run"])
        self.services.check_owner(record)
        past = [event for event in events if event.seq <= state["at"]]
        changed = {} if record.pruned else edits(state, record.input, Recording(past))
        copied = state.get("thread") not in (None, _thread())
        if changed or copied or lineage.rewound or (lineage.astray and record.mode == "live"):
            simulation = Simulation("fork", record.id, redecide=True)
            return await self._hold(await fork(self.services, record, past, simulation, changed))
        return await self._hold(await held(self.services, record.id))

    async def _trace(self, *, beginning: bool) -> Lineage:
        if self._lineage is None:
            self._lineage = await trace(get_config(), self._entry, beginning=beginning)
        return self._lineage

    async def _hold(self, journal: Journal) -> Execution:
        self.run = await Execution.of(self.services, journal)
        if self._describe is not None:
            self._reports.enter_context(reporting(journal, self._describe))
        return self.run

    async def _id_for(self, task: Task, lineage: Lineage) -> str | None:
        """The same id when a crash, a retry or an edit of a parent repeats this use of the team.
        None means that an edit has changed the input of a run that has begun."""
        own, now = lineage.run_id(lineage.nth), self.services.record_for(task)
        tried = map(lineage.run_id, range(lineage.nth if self._entry.retried else 0))
        others = [*tried, *lineage.earlier]
        for id in [own, *others] if others else ():
            with suppress(NotFound):
                earlier = await self.services.store.runs.record(id)
                if (earlier.team, earlier.input_hash) == (now.team, now.input_hash):
                    return id
        return None if lineage.edited else own

    async def _start(self, task: Task) -> Journal:
        record = self.services.record_for(task)
        return await self.services.begin(record) or await held(self.services, record.id)

    async def _replay(self, id: str) -> Journal:
        record, events = await self.services.store.runs.load(str(id).strip())
        self.services.check_owner(record)
        # What a retry discarded cannot be played again, so a retried run starts from its retry.
        at = Recording(events).retried_at
        past = [event for event in events if event.seq <= at]
        return await fork(self.services, record, past, Simulation("replay", record.id), {})


def _thread() -> str:
    return str(get_config()["configurable"].get("thread_id"))
