"""The journal of one run, in the hands of the process that holds its lease."""

import logging
import math
import time
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from sqlalchemy import Connection, bindparam, select

from kingpost.core.children import Child
from kingpost.core.errors import LeaseLost
from kingpost.core.events import (
    Asked,
    Decided,
    Delegated,
    Deployed,
    Ended,
    Event,
    Paused,
    Slept,
    Woke,
)
from kingpost.core.fault_points import FaultPoint
from kingpost.core.jsonish import Json, dumps, loads
from kingpost.core.recording import Recording
from kingpost.core.run import PAUSED, Run, Status, escalation_of
from kingpost.core.severity import severity_of
from kingpost.core.turns import Part
from kingpost.core.verdict import Verdict, interim_output, waiting_for, why_waiting
from kingpost.store import approvals, family, signals, timers
from kingpost.store.leases import Taken
from kingpost.store.memory import turn_queue
from kingpost.store.redaction import Redaction
from kingpost.store.statements import send
from kingpost.store.tables.runs import events, runs
from kingpost.store.writer import Row

if TYPE_CHECKING:
    from kingpost.store.store import Store

T = TypeVar("T")
E = TypeVar("E", bound=Event)
log = logging.getLogger("kingpost")

_REOPENED = ("status", "reason", "ended", "escalation")
_APPEND = events.insert()
_THIS = runs.c.id == bindparam("run")
_SIGNALS = select(runs.c.signal).where(_THIS)
_UPDATE = runs.update().where(_THIS)
_RELEASE = _UPDATE.values(holder=None)


class Journal:
    """Events are applied to `recording` at once and reach the disk in order, shortly after.
    `flush` waits for them."""

    def __init__(self, store: "Store", taken: Taken, secrets: Sequence[str] = ()) -> None:
        self.store, self.secrets = store, secrets
        self.lease, self.record, past = taken
        self._redaction = Redaction(secrets) if secrets else None
        self.recording = self.read(past)
        self.signals_seen = self._heard = -1 if self.recording.paused_as else self.lease.signal
        self.on_release: Callable[[], object] = lambda: None
        self.tells_at_rest = False
        """Nobody acts on a write's outcome before the run is released, which syncs it."""
        self._released = False
        self._seq = self.recording.seq

    def read(self, events: Iterable[Event]) -> Recording:
        """The recording of this run's stored events, or of another's of the same team."""
        return Recording(map(self.restored, events) if self._redaction else events)

    def restored(self, event: E) -> E:
        return self._redaction.restore(event) if self._redaction else event

    def note(self, event: E, *rows: Row) -> E:
        """Append an event, in one transaction with `rows`, and return it as it is kept."""
        event, row = self._stamped(event)
        self.store.database.defer(None, row, *rows, lease=self.lease)
        return self._applied(event)

    async def note_unless(
        self, obstacle: Callable[[Connection], T | None], event: Event
    ) -> T | None:
        """Append an event and sync it, unless `obstacle` finds one in the same transaction."""
        event, row = self._stamped(event)

        def job(conn: Connection) -> T | None:
            if (found := obstacle(conn)) is None:
                send(conn, *row)
            return found

        if (found := await self.store.database.write(job, lease=self.lease)) is None:
            self._applied(event)
        return found

    def reach(self, point: FaultPoint) -> None:
        if self.store.on_fault_point is not None:
            self.store.on_fault_point(point, self.record.id)

    async def flush(self) -> None:
        """Wait until every event so far is on disk, which also proves that the lease holds."""
        await self.store.database.write(None, lease=self.lease)

    def ask(self, asked: Asked, decided: Decided | None = None, *notices: Row) -> None:
        """Put a request to people, or only record it if a simulation has `decided` it."""
        asked, row = self._stamped(asked)
        rows = [] if decided else [approvals.new_row(asked.request, dumps(asked.request))]
        self.store.database.defer(None, row, *rows, *notices, lease=self.lease)
        self._applied(asked)
        if decided:
            self.note(replace(decided, id=asked.request.id, step=asked.step))

    async def collect(self, *, withdraw: bool = False) -> None:
        """Copy in the decisions made since, and expire what is overdue, or `withdraw` it all."""
        seen = await self._collect(withdraw)
        if self.recording.waits.open and not withdraw:
            await self.end_waits([*self.recording.waits.open.values()])
        if self.recording.children.paused and not withdraw:
            await self.hear_children([*self.recording.children.paused.values()])
        self.signals_seen = seen

    async def hear_children(self, among: Sequence[Child]) -> None:
        """Wake the steps of those of the paused children that have moved on, or are due to."""
        ids, paused = [child.last.child for child in among], self.recording.children.paused
        now = await self.store.database.read(lambda conn: family.standing(conn, ids))
        for child, last in ((child, child.last) for child in among):
            moved = now.get(last.child) != (last.status, last.at)
            if last.subject in paused and (moved or (child.due or math.inf) <= time.time()):
                self.note(child.news(status="running"), (timers.AWAKE, {"run": self.record.id}))

    async def look_at(self, child: Child) -> Delegated:
        """The event, not yet noted, that says how a child stands now."""
        record, past = await self.store.runs.load(child.last.child)
        recording = Recording(past)
        return child.seen(record.to_run(recording), recording.seq)

    async def end_waits(self, among: Sequence[Slept]) -> None:
        """End those of the waits whose signal or time has come. A signal ends one wait, and only
        if it came before the timeout, however long ago both were."""
        run, waits, now = self.record.id, self.recording.waits, time.time()
        queues = defaultdict[str, deque[Any]](deque)
        if names := {wait.name for wait in among if wait.name}:
            for row in await self.store.database.read(lambda c: signals.named(c, run, names)):
                if row.id not in waits.taken:
                    queues[row.name].append(row)
        if names and self.record.callers:
            queues = await self._handed_down(among, queues)
        for wait in (wait for wait in among if wait.subject in waits.open):
            queue, until = queues[wait.name], math.inf if wait.until is None else wait.until
            if queue and queue[0].created <= until:
                data = loads(queue.popleft().data)
            elif until <= now:
                data = {"name": wait.name}
            else:
                continue
            woke = Woke.of({**data, "subject": wait.subject}, step=wait.step)
            self.note(self.restored(woke), (timers.AWAKE, {"run": run}))

    async def _handed_down(
        self, among: Sequence[Slept], own: defaultdict[str, deque[Any]]
    ) -> defaultdict[str, deque[Any]]:
        """A child's signals, with those that it lacks taken from the runs above it."""
        run, above = self.record.id, [caller["run"] for caller in self.record.callers]
        wanted = Counter(wait.name for wait in among if wait.name)

        def job(conn: Connection) -> list[Any]:
            for name, count in wanted.items():
                signals.hand_down(conn, run, above, name, max(count - len(own[name]), 0))
            return signals.named(conn, run, wanted)

        queues = defaultdict[str, deque[Any]](deque)
        for row in await self.store.database.write(job, lease=self.lease):
            if row.id not in self.recording.waits.taken:
                queues[row.name].append(row)
        return queues

    async def hear_decisions(self) -> None:
        """`collect` if a decision has been signalled, and leave it as news for the supervisor."""
        if self.recording.pending and self.lease.signal != self._heard:
            await self._collect(withdraw=False)
            self.signals_seen = -1
            self.lease.on_change()

    async def _collect(self, withdraw: bool) -> int:
        if not self.recording.pending:
            return self.lease.signal

        def job(conn: Connection) -> tuple[int, list[Json]]:
            return self.lease.signal, approvals.collect(conn, self.record.id, withdraw)

        signal, decisions = await self.store.database.write(job, lease=self.lease)
        for decision in decisions:
            if subject := self.recording.pending.get(decision["id"]):
                step = self.recording.requests[subject].asked.step
                self.note(self.restored(Decided.of(decision, step=step)))
                self.reach("after_decision")
        self._heard = signal
        return signal

    def deploy(self, event: Deployed, *rows: Row) -> None:
        """Move the run to another version. Its options keep the one that it began with."""
        record = self.record
        record.version, record.options = event.after, {"began": event.before, **record.options}
        values = {"run": record.id, "version": record.version, "options": dumps(record.options)}
        self.note(event, (_UPDATE, values), *rows)

    async def reopen(self, event: Event) -> None:
        """Set a finished run going again, for the reason that the event gives."""
        record = self.record
        record.status, record.reason, record.ended = "running", "", None
        record.escalation = None
        values = {name: getattr(record, name) for name in _REOPENED}
        values |= {"run": record.id, "cancelled": False, "cancelled_by": None}
        self.note(event, (_UPDATE, values))
        await self.flush()
        self.lease.cancelled, self.lease.cancelled_by = False, None

    async def end(self, verdict: Verdict, *said: Part) -> None:
        """Finish the run and release it. In a session, `said` takes the place of its answer."""
        self.reach("before_end")
        await self.collect(withdraw=True)
        by = self.lease.cancelled_by if verdict.status == "cancelled" else None
        event, row = self._stamped(
            Ended(status=verdict.status, reason=verdict.reason, diverged=verdict.diverged, by=by)
        )
        self.record.output, self.record.ended = verdict.output, event.time
        close = _RELEASE, self._standing(verdict.status, event.reason)
        turn = partial(self._close_turn, said) if turn_queue.takes_turns(self.record) else None
        await self._release(row, close, job=turn)
        self._applied(event)

    async def park(self) -> None:
        """Release the run to wait or sleep. If news has just come, it stays `running`."""
        event, row = self._stamped(Paused(approvals=len(waiting_for(self.recording))))
        self.record.output = interim_output(self.recording)

        def job(conn: Connection) -> Status:
            signal = conn.scalar(_SIGNALS, {"run": event.run})
            if signal == self.signals_seen and (status := self.recording.paused_as):
                send(conn, *row)
                send(conn, _RELEASE, self._standing(status, why_waiting(self.recording)))
                if turn_queue.takes_turns(self.record):
                    self._close_turn((), conn)
            else:
                send(conn, _RELEASE, self._standing("running", ""))
            return self.record.status

        if await self._release(job=job) in PAUSED:
            self._applied(event)

    async def release(self) -> None:
        """Release the run as it is, for any process to continue."""
        if not self._released:
            await self._release((_RELEASE, {"run": self.record.id}))

    async def strand(self, reason: str) -> None:
        """Release a `running` run with the reason why it cannot go on."""
        await self._release((_RELEASE, {"run": self.record.id, "reason": reason}))

    def run(self) -> Run:
        return self.record.to_run(self.recording)

    def announce(self, event: Event) -> None:
        """Tell this process's listeners."""
        store = self.store
        for listener in (*store.listeners, *store.drivers, *store.watchers.get(event.run, ())):
            try:
                listener(event)
            except Exception as error:
                log.warning("An event listener raised %s.", type(error).__name__)

    async def _release(self, *rows: Row, job: Callable[[Connection], T] | None = None) -> T:
        self._released = True
        self.on_release()
        return await self.store.leases.release(self.lease, *rows, job=job)

    def _close_turn(self, said: Sequence[Part], conn: Connection) -> None:
        turn_queue.close(conn, self.record, self.recording, *said)

    def _standing(self, status: Status, reason: str) -> Json:
        record, usage = self.record, self.recording.usage
        record.status, record.reason = status, reason.replace("\0", "")
        record.wake = self.recording.wake if status in PAUSED else None
        if record.escalation != "resolved":
            record.escalation = escalation_of(status, record.output)
        if record.escalation or status == "waiting":
            results = [track.result for track in self.recording.tracks.values() if track.result]
            latest = sorted(results, key=lambda result: -result.seq)
            record.severity = severity_of([record.output, *(r.value for r in latest), record.input])
        return {
            "run": record.id,
            "severity": record.severity,
            "escalation": record.escalation,
            "status": status,
            "reason": record.reason,
            "output": dumps(record.output),
            "ended": record.ended,
            "wake": record.wake,
            "input_tokens": usage.input_tokens,
            "output_tokens": usage.output_tokens,
            "cost": usage.cost,
            "unpriced": usage.unpriced,
        }

    def _stamped(self, event: E) -> tuple[E, Row]:
        if self._released:
            raise LeaseLost(f'Run "{self.record.id}" is no longer held by this process.')
        text, run, now = dumps(event.stored()), self.record.id, time.time()
        self._seq += 1
        event = copy(event)
        event.run, event.seq, event.time, event.size = run, self._seq, now, len(text)
        if self._redaction and not event.struck:
            event, text = self._redaction.strike(event, text)
        place = {"run": run, "seq": event.seq, "kind": event.kind, "step": str(event.step)}
        return event, (_APPEND, {**place, "at": now, "data": text})

    def _applied(self, event: E) -> E:
        self.recording.apply(event)
        self.announce(event)
        return event


class ReadOnlyJournal(Journal):
    """For looking at a run that is not held. What is noted is not stored."""

    def note(self, event: E, *rows: Row) -> E:
        self.recording.apply(event)
        return event

    def ask(self, asked: Asked, decided: Decided | None = None, *notices: Row) -> None:
        self.note(asked)
        if decided:
            self.note(replace(decided, id=asked.request.id, step=asked.step))

    async def flush(self) -> None:
        pass
