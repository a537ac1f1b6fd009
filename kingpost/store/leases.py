"""Who may write a run. A process holds all its leases for as long as its one heartbeat lasts."""

import asyncio
import os
import socket
import threading
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, Connection, bindparam, select, text

from kingpost.core.errors import StoreError
from kingpost.core.events import Event
from kingpost.core.hosting import ForkAware
from kingpost.core.jsonish import dumps
from kingpost.store import approvals, attachments, family
from kingpost.store.database import Database
from kingpost.store.memory import turn_queue
from kingpost.store.runs import RunRecord, read_events
from kingpost.store.statements import send
from kingpost.store.tables.base import put
from kingpost.store.tables.cluster import NOW
from kingpost.store.tables.runs import holders, runs
from kingpost.store.writer import LEASE_STATE, Lease, Row

LEASE_SECONDS = 10.0
POLL_SECONDS = 0.2

T = TypeVar("T")
Taken = tuple[Lease, RunRecord, list[Event]]

_COLUMNS = [
    *("id", "team", "version", "mode", "parent", "user_id", "session", "priority", "status"),
    *("created", "holder", "epoch", "input_hash", "options", "input"),
]
_CREATE = text(
    f"INSERT INTO runs ({', '.join(_COLUMNS)}) SELECT {', '.join(f':{c}' for c in _COLUMNS)} "
    "WHERE NOT EXISTS (SELECT 1 FROM checkpoints WHERE thread_id = :thread) "
    "ON CONFLICT DO NOTHING RETURNING id"
)
_THIS = runs.c.id == bindparam("run")
_LOCK = select(runs).where(_THIS).with_for_update()
_TAKE = runs.update().where(_THIS)
_HELD = LEASE_STATE.where(runs.c.holder == bindparam("me"))
_BEATING = select(holders).where(holders.c.until >= NOW)


@cache
def this_host() -> str:
    """Names the set of processes whose ids this one can see: containers may share a host name."""
    namespace = Path("/proc/self/ns/pid")
    return f"{socket.gethostname()} {namespace.readlink() if namespace.is_symlink() else ''}"


def live_holders(conn: Connection, only: str | None = None) -> list[str]:
    """The processes whose heartbeat lasts, less those on this machine that are seen to be dead."""
    query = _BEATING if only is None else _BEATING.where(holders.c.id == only)
    return [holder.id for holder in conn.execute(query) if is_running(holder)]


def is_held(conn: Connection, run: str) -> bool:
    """Whether a live process is working on a run."""
    holder = conn.scalar(select(runs.c.holder).where(runs.c.id == run))
    return bool(holder and live_holders(conn, holder))


def is_running(holder: Any) -> bool:
    import psutil

    try:
        return (
            holder.host != this_host()
            or psutil.Process(holder.pid).status() != psutil.STATUS_ZOMBIE
        )
    except psutil.Error as error:
        return not isinstance(error, psutil.NoSuchProcess)


def _running(team: str) -> ColumnElement[bool]:
    # Written so, since SQLite would choose the team's index and read all its runs.
    return (runs.c.status == "running") & (runs.c.team.concat("") == team) & (runs.c.mode == "live")


class Leases(ForkAware):
    """The leases of one `Store`. Judging a holder dead by mistake is safe: it is fenced off."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._name = uuid.uuid4().hex
        self.after_fork_in_child()
        self.watch_forks()

    def after_fork_in_child(self) -> None:
        self._held: dict[str, Lease | None] = {}
        self._lock, self._closing = threading.Lock(), threading.Event()
        self._keeper: threading.Thread | None = None
        self._next_beat = 0.0

    def close(self) -> None:
        """End the heartbeat's thread, unless a run is still held. It blocks."""
        if (keeper := self._keeper) and not self._held:
            self._closing.set()
            keeper.join(POLL_SECONDS)

    @property
    def holder(self) -> str:
        return f"{self._name}-{os.getpid()}"

    async def create(self, record: RunRecord, *rows: Row, hold: bool = True) -> Lease | None:
        """Store a new run, and hold it unless told not to. None means that its id is taken, by a
        run or by someone's thread, on which the run would otherwise save its checkpoints."""
        values = {name: getattr(record, name, None) for name in _COLUMNS} | {
            "user_id": record.user,
            "holder": self.holder if hold else None,
            "epoch": 1,
            "thread": "" if record.names_its_thread else record.id,
            "options": dumps(record.options),
            "input": dumps(record.input),
        }

        def insert(conn: Connection) -> Lease | None:
            if not send(conn, _CREATE, values):
                return None
            if turn_queue.takes_turns(record):
                turn_queue.accept(conn, record)
            attachments.keep(conn, record.id, record.files)
            callers = [caller["run"] for caller in record.callers]
            if callers and family.link(conn, record.id, callers):
                approvals.signal(conn, record.id, cancelled=True)
                return Lease(record.id, 1, signal=1, cancelled=True)
            return Lease(record.id, 1)

        if not hold:
            return await self._database.write(insert, *rows)
        lease = await self._claim(record.id, insert, lambda lease: lease, *rows)
        # So that the caller finds the row that another task or thread is storing.
        while lease is None and self._held.get(record.id, True) is None:
            await asyncio.sleep(0.002)
        return lease

    async def take(self, id: str) -> Taken | None:
        """Hold a stored run, with its row and journal. None means that a live process has it."""

        def take_over(conn: Connection) -> Taken | None:
            if (row := conn.execute(_LOCK, {"run": id}).first()) is None:
                return None
            orphaned = row.holder not in (None, self.holder)
            if orphaned and live_holders(conn, row.holder):
                return None
            mine = {"run": id, "holder": self.holder, "epoch": row.epoch + 1}
            is_stranded = row.status == "running" and row.reason
            conn.execute(_TAKE, mine | {"reason": ""} if is_stranded else mine)
            return (
                Lease(id, row.epoch + 1, row.signal, row.cancelled, row.cancelled_by, orphaned),
                RunRecord.from_row(row),
                read_events(conn, id),
            )

        return await self._claim(id, take_over, lambda taken: taken[0])

    async def release(
        self, lease: Lease, *rows: Row, job: Callable[[Connection], T] | None = None
    ) -> T:
        """Write a run's last rows, which clear its holder, and give the lease up."""
        self._held[lease.run] = None
        lease.on_change = lambda: None
        try:
            return await self._database.write(job, *rows, lease=lease)
        except StoreError:
            self._let_go(lease.run)
            raise
        finally:
            self._held.pop(lease.run, None)

    def nudge(self, id: str) -> None:
        """Have a run that is held here look for signals now."""
        if lease := self._held.get(id):
            self._database.defer(None, lease=lease)

    async def orphans(self, team: str) -> list[str]:
        """The team's real, unfinished runs that nobody is working on, most urgent first. Those that
        are stranded are left out."""

        def find(conn: Connection) -> list[str]:
            others = [id for id in live_holders(conn) if id != self.holder]
            free = runs.c.holder.is_(None) | runs.c.holder.not_in(others)
            query = select(runs.c.id).where(runs.c.reason == "", _running(team), free)
            ids = conn.scalars(query.order_by(runs.c.priority.desc(), runs.c.created))
            return [id for id in ids if id not in self._held]

        return await self._database.read(find)

    async def stranded(self, team: str) -> dict[str, str]:
        """Why each of the team's runs cannot go on, of those that some process has found so."""
        query = select(runs.c.id, runs.c.reason).where(runs.c.reason != "", _running(team))
        return await self._database.read(lambda conn: dict(conn.execute(query).all()))

    async def _claim(
        self,
        id: str,
        job: Callable[[Connection], T | None],
        lease_in: Callable[[T], Lease],
        *rows: Row,
    ) -> T | None:
        with self._lock:
            if id in self._held:
                return None
            self._held[id] = None
            if self._keeper is None:
                self._keeper = threading.Thread(None, self._keep, "kingpost-lease", daemon=True)
                self._keeper.start()
        self._beat()
        try:
            result = await self._database.write(job, *rows)
        except BaseException:
            self._let_go(id)
            del self._held[id]
            raise
        if result is None:
            del self._held[id]
        else:
            self._held[id] = lease_in(result)
        return result

    def _let_go(self, id: str) -> None:
        mine = runs.update().where(runs.c.id == id, runs.c.holder == self.holder)
        self._database.defer(lambda conn: conn.execute(mine.values(holder=None)))

    def _beat(self) -> None:
        if time.monotonic() < self._next_beat:
            return
        self._next_beat = time.monotonic() + LEASE_SECONDS / 5

        def beat(conn: Connection) -> None:
            me = {"id": self.holder, "host": this_host(), "pid": os.getpid()}
            put(conn, holders, **me, until=NOW + LEASE_SECONDS)
            conn.execute(holders.delete().where(holders.c.until < NOW - 3600))
            # Runs whose release was lost in an outage would be held for as long as this beats.
            mine = conn.scalars(_HELD, {"me": self.holder}).all()
            if strays := [id for id in mine if id not in self._held]:
                free = runs.update().where(runs.c.id.in_(strays), runs.c.holder == self.holder)
                conn.execute(free.values(holder=None))

        self._database.defer(beat)

    def _keep(self) -> None:
        """In a thread, so that a worker that blocks the event loop does not cost the lease."""
        while True:
            self._closing.wait(POLL_SECONDS)
            self._closing.clear()
            with self._lock:
                if not self._held:
                    self._keeper = None
                    return
                leases = [lease for lease in list(self._held.values()) if lease is not None]
            self._beat()
            with suppress(StoreError):
                rows = self._database.read_now(lambda conn: send(conn, _HELD, {"me": self.holder}))
                found = {row.id: row for row in rows}
                for lease in leases:
                    if self._held.get(lease.run) is lease:
                        lease.observe(found.get(lease.run))
