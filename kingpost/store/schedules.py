"""How far a team's schedules have got, which all its processes share."""

from typing import Any

from sqlalchemy import Connection, select

from kingpost.store.tables.base import insert_new
from kingpost.store.tables.runs import runs
from kingpost.store.tables.schedules import schedules


def checked(conn: Connection, team: str, key: str, now: float) -> float:
    """The time up to which a schedule is seen to. A new one begins now."""
    insert_new(conn, schedules, team=team, key=key, checked=now)
    this = schedules.c.team == team, schedules.c.key == key
    return float(conn.scalars(select(schedules.c.checked).where(*this)).one())


def advance(conn: Connection, team: str, key: str, **values: Any) -> None:
    """Set `checked`, and perhaps `run`, unless another process is further on."""
    this = schedules.c.team == team, schedules.c.key == key
    conn.execute(
        schedules.update().where(*this, schedules.c.checked < values["checked"]).values(values)
    )


def last_runs(conn: Connection, team: str) -> dict[str, Any]:
    """By each schedule's key, the `id`, `status` and `created` of its latest run."""
    query = select(schedules.c.key, runs.c.id, runs.c.status, runs.c.created)
    query = query.join_from(schedules, runs, runs.c.id == schedules.c.run)
    return {row.key: row for row in conn.execute(query.where(schedules.c.team == team))}
