"""Gets each row its result: from a new run, from one that was interrupted, or from one that has
ended. No row that has made a write is ever run a second time."""

import asyncio
import time
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from kingpost.cli.batch.intake import Entry, Intake
from kingpost.cli.options import blaming
from kingpost.control.batching import in_order
from kingpost.core.chat import Usage
from kingpost.core.errors import Conflict, QueueFull
from kingpost.core.events import Decided, Resolved
from kingpost.core.jsonish import Json, digest
from kingpost.core.recording import Recording
from kingpost.core.run import OPEN, Run
from kingpost.store.queries.batches import Batches, Earlier, run_id
from kingpost.store.runs import RunRecord

if TYPE_CHECKING:
    from kingpost.team import Team

_CHUNK = 200


@dataclass(slots=True)
class Result:
    """What became of a row."""

    id: Any
    run: str | None
    status: str
    output: Any
    reason: str
    usage: Usage = field(default_factory=Usage)
    asks: str = ""
    """Why its run waits for a person."""
    notes: set[str] = field(default_factory=set)
    """The keys of `summary.NOTES` that hold for it."""

    def line(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("id", "run", "status", "output", "reason")}


@dataclass
class Batch:
    team: "Team"
    intake: Intake
    setup: str
    """A hash of the team's settings and code."""
    concurrency: int
    afresh: bool = False
    retry: bool = False
    stopping: bool = False
    """Once it is set, no further row is begun."""

    def __post_init__(self) -> None:
        self._batches = Batches(self.team.store.database)
        self._started, self._stale_before = time.time(), 0.0
        self._ours = {self.team.version: True}

    async def results(self) -> AsyncGenerator[Result, None]:
        """A result for each row, in the file's order."""
        this_pass = digest(self.intake.digest, self.team.version, self.setup)
        if self.afresh:
            self._stale_before = await self._batches.open_pass(this_pass)
        work = in_order(self._rows(), lambda row: self._result(*row), self.concurrency)
        left = self.intake.count
        async with aclosing(work):
            async for result in work:
                left -= 1
                yield result
        if not left:
            await self._batches.close_pass(this_pass)

    async def _rows(self) -> AsyncIterator[tuple[Entry, list[Earlier]]]:
        for chunk in self.intake.chunks(_CHUNK):
            stored = await self._batches.runs_of({entry.key for entry in chunk if entry.key})
            for version in {run.record.version for runs in stored.values() for run in runs}:
                if version not in self._ours:
                    shape = await self.team.store.roster.shape(version)
                    self._ours[version] = _related(shape, self.team.spec.shape)
            for entry in chunk:
                if self.stopping:
                    return
                yield entry, stored.get(entry.key, [])

    async def _result(self, entry: Entry, stored: list[Earlier]) -> Result:
        if entry.problem:
            return Result(entry.id, None, "failed", None, entry.problem, notes={"unread"})
        earlier = next((run for run in reversed(stored) if self._ours[run.record.version]), None)
        stale = earlier is not None and earlier.record.created < self._stale_before
        if earlier is None or (stale and await self._can_be_redone(earlier.record)):
            return _of(entry, await self._begin(entry, run_id(entry.key, len(stored))))
        record, notes = earlier.record, {"kept"} if stale else set()
        result = await self._continued(entry, record)
        if record.version not in self.team.versions or earlier.setup not in (None, self.setup):
            notes.add("other")
            result.reason += " (This run was begun with other settings or code.)"
        result.notes |= notes | ({"pruned"} if record.pruned else set())
        return result

    async def _begin(self, entry: Entry, id: str) -> Run:
        await self._ready()
        self._batches.beginning(id, self.setup)
        while True:
            try:
                return await self.team.run(entry.input, id=id, row=entry.row)
            except QueueFull:
                await asyncio.sleep(0.05)
            except Conflict:  # another process has just begun it, from another format of the file
                return await self.team.wait(id)

    async def _continued(self, entry: Entry, record: RunRecord) -> Result:
        ended_before = (record.ended or self._started) < self._started
        if self.retry and ended_before and record.status in ("failed", "escalated"):
            await self._ready()
            with suppress(Conflict):  # it was undone or pruned, or another row has just retried it
                return _of(entry, await self.team.retry(record.id), record.usage)
            record = await self.team.store.runs.record(record.id)
        if record.status not in OPEN:
            result = _of(entry, record, record.usage)
            if ended_before:
                result.notes.add("earlier")
            return result
        await self._ready()
        try:
            return _of(entry, await self.team.wait(record.id), record.usage)
        except Conflict as error:
            result = _of(entry, record, record.usage)
            result.reason = result.asks = str(error)
            return result

    async def _ready(self) -> None:
        with blaming(self.team.name):
            await self.team.services.ready()

    async def _can_be_redone(self, record: RunRecord) -> bool:
        """Whether the run has ended, and its journal shows that it changed nothing."""
        if record.status in OPEN or record.pruned:
            return False
        events = await self.team.store.runs.events(record.id)
        # A person who refused a call or closed the run may have done the work themselves.
        if any(isinstance(e, Resolved) or (isinstance(e, Decided) and e.by) for e in events):
            return False
        return all(w.status in ("refused", "absent") for w in Recording(events).writes.values())


def _related(one: Json, other: Json) -> bool:
    """Teams often keep the default name. Two with no worker or tool in common are not one team."""
    parts = [
        {name for worker, shape in team["workers"].items() for name in (worker, *shape["tools"])}
        for team in (one, other)
    ]
    return bool(parts[0] & parts[1])


def _of(entry: Entry, run: Run | RunRecord, before: Usage | None = None) -> Result:
    """The row's result, with only what was spent on it since `before`."""
    now, before = run.usage, before or Usage()
    spent = Usage(
        now.input_tokens - before.input_tokens,
        now.output_tokens - before.output_tokens,
        now.cost - before.cost,
        unpriced=now.unpriced and now.tokens > before.tokens,
    )
    result = Result(entry.id, run.id, run.status, run.output, run.reason, spent)
    if isinstance(run, Run) and run.approvals:
        ask = run.approvals[0]
        result.asks = ask.reason or f"A call of {ask.tool} needs approval."
    if entry.repeats:
        result.usage, result.notes = Usage(), {"repeats"}
    return result
