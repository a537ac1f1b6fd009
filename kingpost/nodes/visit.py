"""One invocation of the graph. It holds its run from first node to last, however it ends."""

import asyncio
import uuid
from contextlib import suppress
from dataclasses import dataclass, field

from kingpost.core.errors import Halted
from kingpost.core.recording import Json, Recording
from kingpost.core.run import Simulation
from kingpost.core.task import Task
from kingpost.core.verdict import Verdict
from kingpost.nodes.engine import Engine
from kingpost.nodes.execution import Execution
from kingpost.nodes.forking import fork
from kingpost.nodes.picture import edits, picture, shown_input
from kingpost.store.journal import Journal
from kingpost.store.runs import RunRecord

_POLL_SECONDS = 0.1


@dataclass(eq=False)
class Visit:
    """`Team` brings the run with it. A direct caller's run is made or found from the state."""

    engine: Engine
    run: Execution | None = None
    direct: bool = False
    answering: bool = False
    """The caller resumed the thread's latest interrupt."""
    rewound: bool = False
    """The caller chose a checkpoint to go on from, and gave no new input."""
    token: str = field(default_factory=lambda: uuid.uuid4().hex)
    pictured: bool = False
    parks: bool = False
    verdict: Verdict | None = None
    _shown: Json = field(default_factory=dict)

    async def begin(self, state: Json) -> Execution:
        """The run for a new input."""
        if self.run is None:
            simulation = Simulation("fork") if self.rewound else None
            id = None if self.rewound else state.get("run_id")
            who: Json = {"user": state.get("user"), "session": state.get("session")}
            record = self.engine.record_for(
                Task(state.get("input"), id=id, simulation=simulation, **who)
            )
            journal = await self.engine.begin(record) or await held(self.engine, record.id)
            self.run = await Execution.of(self.engine, journal)
        return self.run

    async def resume(self, state: Json) -> Execution:
        """The run that a checkpoint belongs to or, if it is old or edited, a child of that run."""
        if self.run is None:
            record, events = await self.engine.store.runs.load(state["run"])
            past = [event for event in events if event.seq <= state["at"]]
            then = Recording(past)
            changed = edits(state, record.input, then)
            if not changed and (self.answering or _is_latest(record, then, Recording(events))):
                journal = await held(self.engine, record.id)
            else:
                simulation = Simulation("fork", record.id, redecide=True)
                journal = await fork(self.engine, record, past, simulation, changed)
            self.run = await Execution.of(self.engine, journal)
        return self.run

    async def update(self) -> Json:
        """What has changed in the state since this visit last wrote it."""
        run = self.run
        assert run is not None
        now = {**picture(run.recording), "run": run.record.id, "at": run.recording.seq}
        changed = {key: value for key, value in now.items() if self._shown.get(key, ...) != value}
        if not self._shown:
            changed["input"] = shown_input(run.record.input)
        self._shown = now
        if self.direct:
            # The caller's checkpointer may be elsewhere, and must never be ahead of the journal.
            await run.journal.flush()
        return changed

    async def close(self) -> None:
        """Stop every step, then end, park or merely release the run."""
        if (run := self.run) is None:
            return
        try:
            await run.stop_tasks()
            if self.verdict is not None and run.record.ended is None:
                await run.journal.end(self.verdict)
            elif self.parks and run.recording.pending:
                await run.journal.park()
        finally:
            with suppress(Halted):
                await run.journal.release()


def _is_latest(record: RunRecord, then: Recording, now: Recording) -> bool:
    if record.ended is not None or then.seq < now.waited_at:
        return False
    # After a crash, the last routing may be in the journal and not yet in a checkpoint.
    return then.turn >= now.turn - (record.status == "running")


async def held(engine: Engine, id: str) -> Journal:
    """A stored run, as soon as no other live process has it."""
    await engine.store.runs.record(id)
    while (journal := await engine.take(id)) is None:
        await asyncio.sleep(_POLL_SECONDS)
    return journal
