"""Commits many runs' writes together, in order, and refuses those whose lease is lost."""

import asyncio
import logging
import threading
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from sqlalchemy import Connection, Executable, select

from kingpost.core.errors import Halted, LeaseLost, StoreError
from kingpost.store.faults import retrying
from kingpost.store.statements import send
from kingpost.store.tables.base import IDS
from kingpost.store.tables.runs import runs

LINGER = 0.05
"""Seconds for which writes that nobody waits for may gather."""
_TURNS = 16
"""Of a busy event loop, for which the others may."""

log = logging.getLogger("kingpost")

Row = tuple[Executable, dict[str, Any]]
"""A statement and one set of its parameters. Those that are alike are sent together."""

LEASE_STATE = select(runs.c.id, runs.c.epoch, runs.c.signal, runs.c.cancelled, runs.c.cancelled_by)
_FENCE = LEASE_STATE.where(runs.c.id.in_(IDS)).order_by(runs.c.id).with_for_update()


@dataclass(eq=False, slots=True)
class Lease:
    """The right to write one run. `signal` counts the decisions and cancellations sent to it."""

    run: str
    epoch: int
    signal: int = 0
    cancelled: bool = False
    cancelled_by: str | None = None
    orphaned: bool = False
    """Its last holder never gave it up."""
    broken: Halted | None = None
    on_change: Callable[[], None] = field(default=lambda: None)
    """Called, from any thread, when the lease breaks or a signal comes."""

    def observe(self, row: Any) -> None:
        """Take in the run's row as the database has it now."""
        if row is None or row.epoch != self.epoch:
            self.break_off(LeaseLost(f'Another process has taken over run "{self.run}".'))
        elif row.signal > self.signal:
            self.cancelled_by = row.cancelled_by
            self.cancelled, self.signal = bool(row.cancelled), row.signal
            self.on_change()

    def break_off(self, error: Halted) -> None:
        self.broken = self.broken or error
        self.on_change()


class Change(NamedTuple):
    lease: Lease | None
    rows: Sequence[Row]
    job: Callable[[Connection], Any] | None
    done: asyncio.Future[Any] | None


_Outcome = tuple[Change, Any, BaseException | None]


class Writer:
    """A thread that lives while there is something to write."""

    def __init__(self, transaction: Callable[[], AbstractContextManager[Connection]]) -> None:
        self._transaction = transaction
        self._queue: list[Change] = []
        self._gathering: set[asyncio.AbstractEventLoop] = set()
        self._lock = threading.Lock()
        self._urgent = threading.Event()
        self._thread: threading.Thread | None = None

    def put(self, change: Change) -> None:
        with self._lock:
            self._queue.append(change)
            if change.done and (loop := change.done.get_loop()) not in self._gathering:
                self._gathering.add(loop)
                loop.call_soon(self._gather, self._queue, len(self._queue), _TURNS)
            if self._thread is None:
                # Not a daemon, so that a program that ends still writes what it has queued.
                self._thread = threading.Thread(target=self._work, name="kingpost-write")
                self._thread.start()

    def _gather(self, batch: list[Change], size: int, turns: int) -> None:
        """Let other runs' writes join the commit, until a turn of the loop brings none."""
        if len(batch) > size and turns:
            asyncio.get_running_loop().call_soon(self._gather, batch, len(batch), turns - 1)
        elif batch is self._queue:
            self._urgent.set()

    def drain(self) -> None:
        """Block until all that is queued now has been written."""
        if (thread := self._thread) is not None:
            self._urgent.set()
            thread.join(5)

    def _work(self) -> None:
        while True:
            self._urgent.wait(LINGER)
            self._urgent.clear()
            with self._lock:
                batch, self._queue, self._gathering = self._queue, [], set()
                if not batch:
                    self._thread = None
                    return
            _announce(self._attempt(batch))

    def _attempt(self, batch: list[Change]) -> list[_Outcome]:
        def commit() -> list[_Outcome]:
            with self._transaction() as conn:
                return _apply(conn, batch)

        try:
            return retrying(commit)
        except Exception as error:
            groups = defaultdict(list)
            for change in batch:
                groups[id(change.lease or change)].append(change)
            if len(groups) > 1 and not isinstance(error, StoreError):
                return [outcome for group in groups.values() for outcome in self._attempt(group)]
            for change in batch:
                if change.lease is not None:
                    # Part of its journal is gone, so the run must start again from the disk.
                    halt = error if isinstance(error, Halted) else StoreError(repr(error)[:200])
                    change.lease.break_off(halt)
            # Whoever next waits for a database that is down is told why, and better.
            unheard = any(change.lease is None and change.done is None for change in batch)
            if unheard and not isinstance(error, StoreError):
                log.warning("A background write failed: %s", type(error).__name__)
            return [(c, None, c.lease.broken if c.lease else error) for c in batch]


def _apply(conn: Connection, batch: list[Change]) -> list[_Outcome]:
    leases = {change.lease for change in batch if change.lease is not None}
    if leases:
        found = {row.id: row for row in send(conn, _FENCE, {"ids": [x.run for x in leases]})}
        for lease in leases:
            lease.observe(found.get(lease.run))
    refused = {lease: lease.broken for lease in leases if lease.broken}
    rows = defaultdict(list)
    for change in batch:
        if change.lease not in refused:
            for statement, parameters in change.rows:
                rows[statement, tuple(parameters)].append(parameters)
    for (statement, _), many in rows.items():
        send(conn, statement, *many)
    outcomes: list[_Outcome] = []
    for change in batch:
        if change.lease in refused:
            outcomes.append((change, None, refused[change.lease]))
        else:
            outcomes.append((change, change.job(conn) if change.job else None, None))
    return outcomes


def _announce(outcomes: list[_Outcome]) -> None:
    by_loop = defaultdict(list)
    for change, result, error in outcomes:
        if change.done is not None:
            by_loop[change.done.get_loop()].append((change.done, result, error))
    for loop, waiters in by_loop.items():
        with suppress(RuntimeError):  # its loop has closed
            loop.call_soon_threadsafe(_resolve, waiters)


def _resolve(waiters: list[tuple[asyncio.Future[Any], Any, BaseException | None]]) -> None:
    for done, result, error in waiters:
        if done.cancelled():
            continue
        if error is None:
            done.set_result(result)
        else:
            done.set_exception(error)
