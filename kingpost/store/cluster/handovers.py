"""Which runs need work, and whether Temporal has been told. The database is the truth, so a
process may store a run or a decision and die, or know nothing of Temporal."""

import time
from collections.abc import Collection, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, or_, select, text

from kingpost.core.task import new_id
from kingpost.store.database import Database
from kingpost.store.leases import live_holders
from kingpost.store.tables.base import batches, insert_new
from kingpost.store.tables.cluster import NOW, handovers, queues
from kingpost.store.tables.runs import approvals, holders, runs

REMIND_SECONDS = 600.0
"""After this long Temporal is told again, in case it has lost its data or the workflow."""

_TOLD = text(
    "INSERT INTO handovers (run, signal, at) VALUES (:run, :signal, :at) ON CONFLICT (run) "
    "DO UPDATE SET signal = excluded.signal, at = excluded.at, trouble = NULL"
)
_JOINED = runs.outerjoin(handovers, handovers.c.run == runs.c.id)
_OVERDUE = select(approvals.c.run).where(
    approvals.c.status == "pending", approvals.c.deadline <= bindparam("now")
)
_DUE = runs.c.wake <= bindparam("now")
_BUSY = or_(
    runs.c.status == "running",
    (runs.c.status == "waiting") & _OVERDUE.where(approvals.c.run == runs.c.id).exists(),
    _DUE,
)
_WORK_ITEM = select(runs.c.id, runs.c.priority, runs.c.signal)


class WorkItem(NamedTuple):
    """A run that needs work. `signal` counts the decisions and cancellations sent to it so far."""

    run: str
    priority: int
    signal: int


class Handovers:
    def __init__(self, database: Database, team: str) -> None:
        self._database, self._team = database, team

    async def queue(self) -> str:
        """The team's task queue. No other database has the same, though it shares the server."""

        def job(conn: Connection) -> str:
            name = f"kingpost-{self._team[:60]}-{new_id()[:8]}"
            insert_new(conn, queues, team=self._team, name=name)
            return str(conn.scalar(select(queues.c.name).where(queues.c.team == self._team)))

        return await self._database.write(job)

    async def work_item(self, id: str) -> WorkItem:
        query = _WORK_ITEM.where(runs.c.id == id)
        return WorkItem(*await self._database.read(lambda conn: conn.execute(query).one()))

    def told(self, item: WorkItem) -> None:
        row = {"run": item.run, "signal": item.signal, "at": time.time()}
        self._database.defer(None, (_TOLD, row))

    async def untold(self, limit: int = 100, grace: float = 2.0) -> Sequence[WorkItem]:
        """Real runs that need work, which nobody is doing and Temporal may not know of. Whoever
        stored a run has `grace` seconds to tell it."""
        now = time.time()
        held = select(holders).where(holders.c.id == runs.c.holder, holders.c.until > NOW).exists()
        known = (handovers.c.signal == runs.c.signal) & (handovers.c.at > now - REMIND_SECONDS)
        query = _WORK_ITEM.select_from(_JOINED).where(
            runs.c.team == self._team,
            runs.c.mode == "live",
            runs.c.created < now - grace,
            handovers.c.run.is_(None) | ~known,
            ~held,
        )
        # Three queries, so that each has an index and none reads the runs that merely wait.
        running = query.where(runs.c.status == "running", runs.c.reason == "")  # not stranded
        running = running.order_by(runs.c.priority.desc())
        overdue = query.where(runs.c.status == "waiting", runs.c.id.in_(_OVERDUE))

        def find(conn: Connection) -> list[WorkItem]:
            late = conn.execute(overdue.limit(limit), {"now": now - grace}).all()
            due = conn.execute(query.where(_DUE).limit(limit), {"now": now - grace}).all()
            rest = conn.execute(running.order_by(runs.c.created).limit(limit)).all()
            return [WorkItem(*row) for row in (*late, *due, *rest)]

        return await self._database.read(find)

    async def dropped(self) -> set[str]:
        """Real runs in the hands of a process whose lease has run out."""
        query = select(runs.c.id).where(runs.c.holder.is_not(None), runs.c.ended.is_(None))
        query = query.where(runs.c.team == self._team, runs.c.mode == "live")
        return await self._database.read(
            lambda conn: set(conn.scalars(query.where(runs.c.holder.not_in(live_holders(conn)))))
        )

    async def tidy(self) -> None:
        """Forget the runs that have come to rest."""
        busy = select(runs.c.id).where(runs.c.id == handovers.c.run, _BUSY).exists()
        rested = select(handovers.c.run).where(~busy).with_for_update(skip_locked=True)
        delete = handovers.delete().where(handovers.c.run.in_(rested))
        await self._database.write(lambda conn: conn.execute(delete, {"now": time.time()}).rowcount)

    async def report(self, id: str, trouble: str) -> None:
        """Leave word, for whoever waits for a run, of why a worker could not go on with it."""
        change = handovers.update().where(handovers.c.run == id).values(trouble=trouble)
        await self._database.write(lambda conn: conn.execute(change).rowcount)

    async def busy(self, ids: Collection[str]) -> dict[str, str | None]:
        """Those of the runs that still need work, each with its trouble if it has any."""
        query = select(runs.c.id, handovers.c.trouble).select_from(_JOINED)
        query = query.where(runs.c.id.in_(bindparam("ids", expanding=True)), _BUSY)
        asked = list(ids)

        def find(conn: Connection) -> dict[str, str | None]:
            values = ({"ids": part, "now": time.time()} for part in batches(asked, 1000))
            return {row.id: row.trouble for given in values for row in conn.execute(query, given)}

        return await self._database.read(find)
