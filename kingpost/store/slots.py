"""A worker's `concurrency`, kept across all processes.

Each process has one row, which says how many slots it holds and counts only while its heartbeat
lasts. It passes those from step to step by itself, until a step elsewhere has a better claim.
"""

import asyncio
import heapq
import itertools
import threading
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import NamedTuple

from sqlalchemy import Connection, select

from kingpost.store.leases import live_holders
from kingpost.store.locks import exclusively
from kingpost.store.store import Store
from kingpost.store.tables.base import upsert
from kingpost.store.tables.cluster import slots
from kingpost.store.tables.runs import holders

POLL_SECONDS = 0.05
_MOST_FAILURES = 60


class _Waiter(NamedTuple):
    rank: tuple[int, float]
    """Its priority, negated, and when it came. The lowest goes first."""
    order: int
    turn: asyncio.Future[None]


class Slots:
    """Like a semaphore, but ordered by priority and shared among processes that hold leases."""

    def __init__(self, store: Store, name: str, size: int) -> None:
        self._store, self._name, self._size = store, name, size
        self._queue: list[_Waiter] = []
        self._order = itertools.count()
        self._held = self._used = self._granted = 0
        self._rival: tuple[int, float] | None = None
        """The rank of the first step that waits in another process."""
        self._lock = threading.RLock()
        self._changed = threading.Event()
        self._keeping = False

    @asynccontextmanager
    async def slot(self, priority: int = 0) -> AsyncIterator[None]:
        turn = asyncio.get_running_loop().create_future()
        with self._lock:
            heapq.heappush(self._queue, _Waiter((-priority, time.time()), next(self._order), turn))
            self._pass_on()
        try:
            await turn
            yield
        finally:
            if turn.done() and not turn.cancelled() and turn.exception() is None:
                self._leave()

    def _leave(self) -> None:
        with self._lock:
            self._used -= 1
            self._pass_on()

    def _pass_on(self) -> None:
        self._admit(before=self._rival)
        if self._held != self._used or (self._queue and self._held < self._size):
            self._changed.set()
        if not self._keeping:
            self._keeping = True
            threading.Thread(target=self._keep, name="kingpost-slots", daemon=True).start()

    def _admit(self, before: tuple[int, float] | None = None) -> None:
        while self._used < self._held and (first := self._first()):
            if before is not None and before < first.rank:
                return
            heapq.heappop(self._queue)
            with suppress(RuntimeError):  # its loop has closed
                first.turn.get_loop().call_soon_threadsafe(self._wake, first.turn, None)
                self._used += 1

    def _first(self) -> _Waiter | None:
        while self._queue and self._queue[0].turn.cancelled():
            heapq.heappop(self._queue)
        return self._queue[0] if self._queue else None

    def _wake(self, turn: asyncio.Future[None], error: Exception | None) -> None:
        if turn.cancelled():
            if error is None:
                self._leave()
        elif error is None:
            turn.set_result(None)
        else:
            turn.set_exception(error)

    def _keep(self) -> None:
        """Bring the row up to date, for as long as it is behind or a step waits."""
        failures = 0
        while True:
            self._changed.clear()
            try:
                held, wanted = exclusively(self._store.database, self._name, self._share)
                failures = 0
            except Exception as error:
                self._dismiss(error)
                failures += 1
                held, wanted = min(self._held, self._used), failures < _MOST_FAILURES
                self._changed.wait(1)
            with self._lock:
                # Slots are given up before the commit and used only after it.
                self._held = held
                # A slot that came free during the commit was not won against the rival.
                self._admit(before=None if self._granted else self._rival)
                if not (wanted or self._queue or self._held > self._used or self._changed.is_set()):
                    self._keeping = False
                    return
            self._changed.wait(POLL_SECONDS)

    def _dismiss(self, error: Exception) -> None:
        with self._lock:
            waiters, self._queue = self._queue, []
        for waiter in waiters:
            with suppress(RuntimeError):
                waiter.turn.get_loop().call_soon_threadsafe(self._wake, waiter.turn, error)

    def _share(self, conn: Connection) -> tuple[int, int]:
        """Store how many slots this process may hold now, and how many more it wants."""
        me, these = self._store.leases.holder, slots.c.name == self._name
        rows = {row.holder: row for row in conn.execute(select(slots).where(these))}
        stored = rows.pop(me, None)
        others = [rows[id] for id in live_holders(conn) if id in rows] if rows else []
        if len(others) < len(rows):
            conn.execute(slots.delete().where(these, slots.c.holder.not_in(select(holders.c.id))))
        rivals = [((-row.priority, row.since), row.wanted) for row in others if row.wanted]
        with self._lock:
            first = self._first()
            rank = first.rank if first else (0, 0.0)
            free = self._size - self._used - sum(row.held for row in others)
            free -= sum(wanted for theirs, wanted in rivals if theirs < rank)
            more = max(0, min(free, len(self._queue)))
            self._granted = more
            held, wanted = self._used + more, len(self._queue) - more
            self._held, self._rival = min(self._held, held), min(rivals)[0] if rivals else None
        values = {"held": held, "wanted": wanted, "priority": -rank[0], "since": rank[1]}
        if not (held or wanted):
            conn.execute(slots.delete().where(these, slots.c.holder == me))
        elif stored is None or any(getattr(stored, key) != v for key, v in values.items()):
            put = upsert(conn, slots).values(name=self._name, holder=me, **values)
            conn.execute(put.on_conflict_do_update(index_elements=["name", "holder"], set_=values))
        return held, wanted
