"""One invocation of the graph. It admits one run, and holds it until the invocation is over."""

import asyncio
from contextlib import AsyncExitStack, suppress
from dataclasses import asdict
from typing import Self

from kingpost.core.errors import Halted, Stranded
from kingpost.core.jsonish import Json
from kingpost.core.moves import Move, as_json
from kingpost.core.task import new_id
from kingpost.core.turns import Floor
from kingpost.core.verdict import Verdict
from kingpost.runtime.engine import Engine
from kingpost.runtime.execution import Execution
from kingpost.runtime.nesting import enter
from kingpost.runtime.services import Services
from kingpost.runtime.snapshot import end_run, shown_input, snapshot
from kingpost.runtime.stranding import strand
from kingpost.runtime.turn_taking import Proceed
from kingpost.store.journal import Journal
from kingpost.store.memory.turn_queue import takes_turns
from kingpost.store.runs import RunRecord

POLL_SECONDS = 0.1
SIMULATED = "Simulated: no write is really made."


class Invocation:
    """`Team` takes the run's lease first, which fences its checkpoints too. For other callers, a
    subclass finds the run from the state."""

    def __init__(self, engine: Engine, proceed: Proceed | None = None) -> None:
        self.engine, self.token = engine, new_id()
        self._proceed, self._floor = proceed or engine.proceed, Floor()
        self.journal: Journal | None = None
        self.run: Execution | None = None
        self.thread: str | None = None
        """The thread that it writes, if that is in the team's database."""
        self.fenced = False
        """Whether its checkpoints are committed in order with the journal, under the lease."""
        self.stepping = False
        """Whether the caller has set breakpoints, so that any node may be its last."""
        self.interrupted = False
        self.resumes = False
        """Whether its caller is not the run's starter, yet its nodes would see their variables."""
        self.verdict: Verdict | None = None
        """How the run ends. It is stored as the run is released, after the last checkpoint."""
        self.exits = AsyncExitStack()
        self._admitted = False
        self._shown: Json = {}

    async def start(self, record: RunRecord) -> bool:
        """Admit, store and hold a new run. False means that the same run is stored already."""
        enter(record, self.engine.store)
        if takes_turns(record):  # its place in its session comes before its place here
            return await self._start_turn(record)
        await self.admit(record)
        async with self.engine.storing.slot(record.priority):
            services = self.engine.version_of(record)
            await services.gateway.give_way(record.priority)
            journal = await services.begin(record)
        return await self.hold(journal)

    async def _start_turn(self, record: RunRecord) -> bool:
        """A turn that has nothing to wait for is stored and held in one commit."""
        services, running = self.engine.version_of(record), self.engine.running
        async with AsyncExitStack() as place:
            if hold := running.has_room and "within" not in record.options:
                await place.enter_async_context(running.slot(record.priority))
            if (journal := await services.begin(record, hold=hold)) is None:
                return False
            if hold and record.floor:
                self.exits.push_async_exit(place.pop_all())
                self._admitted, self._floor = True, record.floor
                return await self.hold(journal)
        record.floor = None
        if hold:
            await journal.release()
        return await self.take(record)

    async def take(self, record: RunRecord) -> bool:
        """Admit and hold a stored run. False means that a live process has it."""
        if not await self.admit(record):
            return False
        return await self.hold(await self.engine.version_of(record).take(record.id))

    async def admit(self, record: RunRecord) -> bool:
        """Wait for the run's turn in its session, and then for a place among `max_running`. A
        shadow takes none, so it delays no real run, and an inner run has its outer one's.
        False means that it has since come to rest."""
        if takes_turns(record) and record.ended is None and self._proceed and not record.floor:
            if (floor := await self.engine.turns.wait(record, self._proceed)) is None:
                return False
            self._floor = floor
        if not self._admitted and record.mode != "shadow" and "within" not in record.options:
            await self.exits.enter_async_context(self.engine.running.slot(record.priority))
            self._admitted = True
        return True

    async def hold(self, journal: Journal | None) -> bool:
        """Take up the run of a journal, if there is one."""
        if journal is not None:
            self.journal = journal
            await self.admit(journal.record)
            self.run = await Execution.of(self.engine.version_of(journal.record), journal)
            if takes_turns(journal.record):
                self.run.heed(self._floor)
        return journal is not None

    async def run_for_input(self, state: Json) -> Execution:
        """The run that a new input asks for."""
        return await self.run_for(state)

    async def run_for(self, state: Json) -> Execution:
        """The run that a state belongs to."""
        assert self.run is not None
        return self.run

    async def run_for_worker(self) -> Execution | None:
        """The run for a worker's node, which is not sent the state. With None it does no work."""
        return self.run

    async def update(self, move: Move, **standing: object) -> Json:
        """A node's update: its move, the status, reason or output that it gives, and whatever
        else has changed since this invocation last wrote the state."""
        run = self.run
        assert run is not None
        next, simulated = as_json(move), not run.mode.real
        if self.stepping:
            # A breakpoint would stop a step in the middle of its write, and forget the verdict.
            while run.tasks:
                await asyncio.wait(run.tasks.values())
            if run.verdict is not None:
                next["verdict"] = asdict(run.verdict)
        if not self.fenced:
            await run.journal.flush()  # no checkpoint may be ahead of the journal
        now = snapshot(run.recording)
        now |= {"run": run.record.id, "at": run.recording.seq, "simulated": simulated}
        now |= {"status": "running", "reason": "", "next": next, **standing}
        if simulated:
            now["reason"] = f"{SIMULATED} {now['reason']}".strip()
        changed = {key: value for key, value in now.items() if self._shown.get(key, ...) != value}
        if not self._shown:
            changed["input"] = shown_input(run.record.input)
        self._shown = now
        return changed

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, _: object, error: object, __: object) -> None:
        if self.run is None or not (self.run.tasks or self.run.recording.paused_as):
            return await self._close(error)
        # It goes on though the caller is cancelled, since it is what stops the run's tasks.
        closing = asyncio.ensure_future(self._close(error))
        try:
            await asyncio.shield(closing)
        except asyncio.CancelledError:
            await asyncio.wait([closing])
            raise

    async def _close(self, error: object) -> None:
        """Stop every step, then end, park, strand or merely release the run."""
        async with self.exits:
            if (journal := self.journal) is None:
                return
            try:
                if self.run is not None:
                    await self.run.stop_tasks()
                if self.verdict is not None and journal.record.ended is None:
                    await end_run(journal, self.verdict, but=self.thread)
                elif self.interrupted and journal.recording.paused_as:
                    await journal.park()
                elif isinstance(error, Stranded):
                    await strand(self.engine, journal, error)
            finally:
                with suppress(Halted):
                    await journal.release()
            if self.run is not None and not journal.record.callers:  # a parent keeps its time
                self.engine.watch_deadline(journal.record.id, self.run.deadline)
                self.engine.set_alarm(journal.record.wake)
                if journal.record.user and takes_turns(journal.record):
                    self.engine.distill_later()


async def held(services: Services, id: str) -> Journal:
    """A stored run, as soon as no other live process has it."""
    await services.store.runs.record(id)
    while (journal := await services.take(id)) is None:
        await asyncio.sleep(POLL_SECONDS)
    return journal
