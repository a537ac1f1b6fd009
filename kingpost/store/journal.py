"""The journal of one run, in the hands of the process that holds its lease."""

import logging
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, TypeVar

from sqlalchemy import Connection, bindparam, select

from kingpost.checks import redact
from kingpost.core.errors import LeaseLost
from kingpost.core.jsonish import dumps
from kingpost.core.recording import Event, Json, Recording
from kingpost.core.run import Approval, Run, Status
from kingpost.core.verdict import Verdict, interim_output, why_waiting
from kingpost.store import approvals
from kingpost.store.leases import Taken
from kingpost.store.tables.runs import events, runs
from kingpost.store.writer import Row

if TYPE_CHECKING:
    from kingpost.store.store import Store

T = TypeVar("T")
log = logging.getLogger("kingpost")

_OURS = frozenset(
    {"id", "run", "step", "worker", "tool", "tags", "kind", "status", "key", "write", "subject"}
    | {"continues", "plan", "request"}
)
"""Fields that hold the team's own names, or that are redacted already."""

_APPEND = events.insert()
_THIS = runs.c.id == bindparam("run")
_UPDATE = runs.update().where(_THIS)
_RELEASE = runs.update().where(_THIS).values(holder=None)
# Its own statement object, since rows that are sent together must set the same columns.
_CLOSE = runs.update().where(_THIS).values(holder=None)


class Journal:
    """Events are applied to `recording` at once and reach the disk in order, shortly after.
    `flush` waits for them."""

    def __init__(self, store: "Store", taken: Taken, secrets: Sequence[str] = ()) -> None:
        self.store, self.secrets = store, secrets
        self.lease, self.record, past = taken
        self.recording = Recording(past)
        self.signals_seen = -1 if self.recording.pending else self.lease.signal
        self._released = False
        self._seq = self.recording.seq

    def note(self, kind: str, step: str, data: Json, *rows: Row) -> Event:
        """Append an event, in one transaction with `rows`. `data` is plain JSON, and is kept."""
        event, row = self._event(kind, step, data)
        self.store.database.defer(None, row, *rows, lease=self.lease)
        return self._applied(event)

    async def note_unless(
        self, obstacle: Callable[[Connection], T | None], kind: str, step: str, data: Json
    ) -> T | None:
        """Append an event and sync it, unless `obstacle` finds one in the same transaction."""
        event, (statement, values) = self._event(kind, step, data)

        def job(conn: Connection) -> T | None:
            if (found := obstacle(conn)) is None:
                conn.execute(statement, values)
            return found

        if (found := await self.store.database.write(job, lease=self.lease)) is None:
            self._applied(event)
        return found

    async def flush(self) -> None:
        """Wait until every event so far is on disk, which also proves that the lease holds."""
        await self.store.database.write(None, lease=self.lease)

    def ask(self, subject: str, request: Approval, decision: Json | None = None) -> None:
        """Put a request to people, or only record it if a simulation has its `decision`."""
        data = self._redacted(asdict(request))
        rows = [] if decision else [approvals.new_row(request, dumps(data))]
        self.note("ask", request.step, {"subject": subject, "request": data}, *rows)
        if decision:
            self.note("decision", request.step, decision)

    async def collect(self, *, withdraw: bool = False) -> None:
        """Copy in the decisions made since, and expire what is overdue, or `withdraw` it all."""
        if not self.recording.pending:
            self.signals_seen = self.lease.signal
            return

        def job(conn: Connection) -> tuple[int, list[Json]]:
            return self.lease.signal, approvals.collect(conn, self.record.id, withdraw)

        self.signals_seen, decisions = await self.store.database.write(job, lease=self.lease)
        for decision in decisions:
            if subject := self.recording.pending.get(decision["id"]):
                self.note("decision", self.recording.asks[subject].step, decision)

    async def reopen(self, kind: str, data: Json, version: str) -> None:
        """Set a finished run going again, for the reason that the event gives."""
        record = self.record
        record.status, record.reason, record.ended, record.version = "running", "", None, version
        values = {"status": "running", "reason": "", "ended": None, "version": version}
        self.note(kind, "", data, (_UPDATE, {"run": record.id, "cancelled": False, **values}))
        await self.flush()
        self.lease.cancelled = False

    async def end(self, verdict: Verdict) -> None:
        """Finish the run and release it."""
        await self.collect(withdraw=True)
        event, row = self._event("end", "", {"status": verdict.status, "reason": verdict.reason})
        self.record.output, self.record.ended = verdict.output, event.time
        await self._release(row, (_CLOSE, self._standing(verdict.status, event.data["reason"])))
        self._applied(event)

    async def park(self) -> None:
        """Release the run to wait for a person. If one has just decided, it stays `running`."""
        waits = {"approvals": len(self.recording.pending)}
        event, row = self._event("pause", "", waits)
        self.record.output = interim_output(self.recording)

        def job(conn: Connection) -> Status:
            signal = conn.execute(select(runs.c.signal).where(_THIS), {"run": event.run}).scalar()
            if signal == self.signals_seen:
                conn.execute(*row)
                conn.execute(_CLOSE, self._standing("waiting", why_waiting(self.recording)))
            else:
                conn.execute(_CLOSE, self._standing("running", ""))
            return self.record.status

        if await self._release(job=job) == "waiting":
            self._applied(event)

    async def release(self) -> None:
        """Release the run as it is, for any process to continue."""
        if not self._released:
            await self._release((_RELEASE, {"run": self.record.id}))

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
        return await self.store.leases.release(self.lease, *rows, job=job)

    def _standing(self, status: Status, reason: str) -> Json:
        record, usage = self.record, self.recording.usage
        record.status, record.reason = status, reason.replace("\0", "")
        return {
            "run": record.id,
            "status": status,
            "reason": record.reason,
            "output": dumps(record.output),
            "ended": record.ended,
            "input_tokens": usage.input_tokens,
            "output_tokens": usage.output_tokens,
            "cost": usage.cost,
        }

    def _event(self, kind: str, step: str, data: Json) -> tuple[Event, Row]:
        if self._released:
            raise LeaseLost(f'Run "{self.record.id}" is no longer held by this process.')
        if self.secrets:
            data = self._redacted(data)
        text, run, now = dumps(data), self.record.id, time.time()
        self._seq += 1
        values = {"run": run, "seq": self._seq, "kind": kind, "step": step, "at": now, "data": text}
        return Event(run, self._seq, kind, step, now, data, len(text)), (_APPEND, values)

    def _redacted(self, data: Json) -> Json:
        return {k: v if k in _OURS else redact(v, self.secrets) for k, v in data.items()}

    def _applied(self, event: Event) -> Event:
        self.recording.apply(event)
        self.announce(event)
        return event
