"""When paused runs wake. Each has its time in its row, so a process holds nothing for it."""

import time
from collections.abc import Sequence

from sqlalchemy import Connection, bindparam, or_, select

from kingpost.core.run import PAUSED
from kingpost.store.database import Database
from kingpost.store.tables.runs import runs

_RUNNING = runs.update().values(status="running", reason="", wake=None)
AWAKE = _RUNNING.where(runs.c.id == bindparam("run"), or_(*(runs.c.status == s for s in PAUSED)))
"""Goes in one commit with the end of a wait, or a crash would leave the run asleep for ever."""
_TIMED = (
    select(runs.c.id, runs.c.wake)
    .where(runs.c.team == bindparam("ours"), runs.c.mode == "live", runs.c.wake.is_not(None))
    .order_by(runs.c.wake)
)
_FIRST = _TIMED.limit(1)


async def next_wake(database: Database, team: str) -> float | None:
    """When the first of a team's real runs is due."""
    row = await database.read(lambda conn: conn.execute(_FIRST, {"ours": team}).first())
    return row.wake if row else None


async def rouse(database: Database, team: str, limit: int | None) -> Sequence[str]:
    """Set running the runs that are due, the earliest first. Each is given to one caller."""

    def job(conn: Connection) -> Sequence[str]:
        due = _TIMED.with_only_columns(runs.c.id).where(runs.c.wake <= time.time()).limit(limit)
        change = _RUNNING.where(runs.c.id.in_(due.with_for_update(skip_locked=True)))
        change = change.values(signal=runs.c.signal + 1).returning(runs.c.id)
        return conn.scalars(change, {"ours": team}).all()

    return await database.write(job)
