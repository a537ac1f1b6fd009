"""One invocation of the graph. It holds its run from first node to last, however it ends."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field
from typing import ClassVar

from kingpost.core.errors import Halted
from kingpost.core.recording import Json
from kingpost.core.task import new_id
from kingpost.core.verdict import Verdict
from kingpost.runtime.execution import Execution
from kingpost.runtime.services import Services
from kingpost.runtime.snapshot import shown_input, snapshot
from kingpost.store.journal import Journal

_POLL_SECONDS = 0.1


@dataclass(eq=False)
class Visit:
    """`Team` brings the run with it. Other callers have a `DirectVisit`."""

    services: Services
    run: Execution | None = None
    direct: ClassVar[bool] = False
    token: str = field(default_factory=new_id)
    pictured: bool = False
    parks: bool = False
    verdict: Verdict | None = None
    _shown: Json = field(default_factory=dict)

    @property
    def is_first(self) -> bool:
        """Whether it brings a run that no other visit has worked on."""
        run = self.run
        return run is not None and (run.journal.lease.epoch == 1 or not run.recording.seq)

    @property
    def is_busy(self) -> bool:
        return self.run is not None and bool(self.run.tasks or self.run.recording.pending)

    async def begin(self, state: Json) -> Execution:
        """The run for a new input."""
        assert self.run is not None
        return self.run

    async def resume(self, state: Json) -> Execution:
        """The run that the state belongs to."""
        assert self.run is not None
        return self.run

    async def rejoin(self) -> Execution | None:
        """The run for a worker's node that is the first of its visit, if it is to work at all."""
        return self.run

    async def update(self) -> Json:
        """What has changed in the state since this visit last wrote it."""
        run = self.run
        assert run is not None
        now = {**snapshot(run.recording), "run": run.record.id, "at": run.recording.seq}
        changed = {key: value for key, value in now.items() if self._shown.get(key, ...) != value}
        if not self._shown:
            changed["input"] = shown_input(run.record.input)
        self._shown = now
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


async def held(services: Services, id: str) -> Journal:
    """A stored run, as soon as no other live process has it."""
    await services.store.runs.record(id)
    while (journal := await services.take(id)) is None:
        await asyncio.sleep(_POLL_SECONDS)
    return journal
