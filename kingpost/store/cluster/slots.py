"""A worker's `concurrency`, kept across all processes.

Each process has one row, which says how many slots it holds and counts only while its heartbeat
lasts. It passes those from step to step by itself, until a step elsewhere has a better claim. One
that nobody wants is kept until a poll finds it unused, so that quick steps cost no commits.
"""

import asyncio
import threading
import time
from contextlib import suppress

from sqlalchemy import Connection, select

from kingpost.core.hosting import ForkAware
from kingpost.core.semaphore import PrioritySemaphore, Rank
from kingpost.store.cluster.locks import exclusively
from kingpost.store.leases import LEASE_SECONDS, live_holders
from kingpost.store.store import Store
from kingpost.store.tables.base import put
from kingpost.store.tables.cluster import slots
from kingpost.store.tables.runs import holders

POLL_SECONDS = 0.05
_MOST_FAILURES = 60


class Slots(PrioritySemaphore, ForkAware):
    """A semaphore that is shared among the processes that hold leases."""

    def __init__(self, store: Store, name: str, size: int) -> None:
        self._store, self._name, self._size = store, name, size
        self.after_fork_in_child()
        self.watch_forks()

    def after_fork_in_child(self) -> None:
        """The slots that were granted are the parent's."""
        super().__init__(0)
        self._peak = self._granted = 0
        self._sure_until = 0.0
        """Until when this process may use the slots it is allowed, without a new look."""
        self._row: tuple[int, int] | None = (0, 0)
        """The slots held and wanted, as the database has them. None after a failure."""
        self._rival: Rank | None = None
        """The rank of the first step that waits in another process."""
        self._updating = threading.Lock()
        self._changed = threading.Event()
        self._keeping = False
        self._unlooked = False
        """A step has ended since the last look at who waits in other processes."""

    async def give_back(self) -> None:
        """Give up at once the slots that no step is using, as before the database is closed."""
        if self._keeping:
            self._peak = 0
            await asyncio.to_thread(self._update)

    def _enter(self, priority: int) -> asyncio.Future[None]:
        turn = self._enqueue((-priority, time.time()))
        self._pass_on()
        return turn

    def _leave(self) -> None:
        with self._lock:
            self._used -= 1
            self._unlooked = True
            self._pass_on()

    def _pass_on(self) -> None:
        # A process that was frozen may have lost its slots to another.
        if time.monotonic() < self._sure_until:
            self._admit(before=self._rival)
        if self._used < self._size and (self._queue or self._rival):
            self._changed.set()
        if self._behind() and not self._keeping:
            self._keeping = True
            threading.Thread(target=self._keep, name="kingpost-slots", daemon=True).start()

    def _admit(self, before: Rank | None = None) -> None:
        used = self._used
        super()._admit(before)
        if self._used > used:
            self._peak = max(self._peak, self._used)

    def _behind(self) -> bool:
        with self._lock:
            return self._unlooked or self._first() is not None or self._row != (self._used, 0)

    def _keep(self) -> None:
        """Bring the row up to date, for as long as it is behind or a step waits."""
        failures = 0
        while True:
            self._changed.wait(1 if failures else POLL_SECONDS)
            self._changed.clear()
            self._update()
            with self._lock:
                failures = failures + 1 if self._row is None else 0
                if not self._behind() or (failures > _MOST_FAILURES and not self._queue):
                    self._keeping = False
                    return

    def _update(self) -> None:
        with self._updating:
            if not self._behind():
                return
            try:
                allowed, row = exclusively(self._store.database, self._name, self._share)
            except Exception as error:
                self._dismiss(error)
                allowed, row = 0, None
            with self._lock:
                # Slots are given up before the commit and used only after it.
                self._allowed, self._row = allowed, row
                # A slot that came free during the commit was not won against the rival.
                self._admit(before=None if self._granted else self._rival)

    def _dismiss(self, error: Exception) -> None:
        with self._lock:
            waiters, self._queue = self._queue, []
        for waiter in waiters:
            with suppress(RuntimeError):
                waiter.turn.get_loop().call_soon_threadsafe(self._wake, waiter.turn, error)

    def _share(self, conn: Connection) -> tuple[int, tuple[int, int]]:
        """Write this process's row. Give how many slots it may use, and the new `_row`."""
        me, these = self._store.leases.holder, slots.c.name == self._name
        rows = {row.holder: row for row in conn.execute(select(slots).where(these))}
        stored = rows.pop(me, None)
        others = [rows[id] for id in live_holders(conn) if id in rows] if rows else []
        if len(others) < len(rows):
            conn.execute(slots.delete().where(these, slots.c.holder.not_in(select(holders.c.id))))
        rivals = [((-row.priority, row.since), row.wanted) for row in others if row.wanted]
        with self._lock:
            first, self._unlooked = self._first(), False
            rank = first.rank if first else (0, 0.0)
            room = self._size - sum(row.held for row in others)
            ahead = sum(wanted for theirs, wanted in rivals if theirs < rank)
            self._granted = max(0, min(room - self._used - ahead, len(self._queue)))
            held = max(self._used + self._granted, 0 if rivals else min(self._peak, room))
            wanted, allowed = len(self._queue) - self._granted, min(held, room)
            self._allowed, self._peak = min(self._allowed, allowed), self._used
            self._rival = min(rivals)[0] if rivals else None
            self._sure_until = time.monotonic() + LEASE_SECONDS / 4
        priority, since = (-rank[0], rank[1]) if wanted else (0, 0.0)
        values = {"held": held, "wanted": wanted, "priority": priority, "since": since}
        if not (held or wanted):
            conn.execute(slots.delete().where(these, slots.c.holder == me))
        elif stored is None or any(getattr(stored, key) != v for key, v in values.items()):
            put(conn, slots, name=self._name, holder=me, **values)
        return allowed, (held, wanted)
