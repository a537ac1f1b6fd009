"""The outbox: a notice for each channel, stored in the commit that stores what it tells of.

A process claims a notice by putting its `due` off and naming itself, so if that process dies the
notice simply falls due again.
"""

import os
import time
from collections.abc import Collection, Mapping
from typing import Any, Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, func, select

from kingpost.core.task import new_id
from kingpost.store.leases import is_running, this_host
from kingpost.store.tables.base import batches
from kingpost.store.tables.outbox import outbox
from kingpost.store.writer import Row

CLAIM_SECONDS = 10.0

Kind = Literal["request", "reminder", "alert"]
_ADD = outbox.insert()
_UNCLAIMED = {"host": None, "pid": None}


class Notice(NamedTuple):
    id: str
    channel: str
    run: str
    kind: Kind
    about: str
    """A request's id, or an alert as JSON."""
    tries: int


def new_row(team: str, channel: str, run: str, kind: Kind, about: str, due: float) -> Row:
    what = {"team": team, "channel": channel, "run": run, "kind": kind, "about": about}
    return _ADD, {"id": new_id(), **what, "created": time.time(), "due": due}


def _of(team: str, channel: str) -> ColumnElement[bool]:
    return (outbox.c.team == team) & (outbox.c.channel == channel)


def next_due(conn: Connection, team: str, channels: Collection[str]) -> float | None:
    times = (conn.scalar(select(func.min(outbox.c.due)).where(_of(team, c))) for c in channels)
    return min((due for due in times if due is not None), default=None)


def claim(conn: Connection, team: str, room: Mapping[str, int]) -> list[Notice]:
    """Take the notices that are due, as many of each channel as it has `room` for."""
    now, found = time.time(), list[Notice]()
    due = select(*(outbox.c[name] for name in Notice._fields)).where(outbox.c.due <= now)
    for channel, most in room.items():
        query = due.where(_of(team, channel)).order_by(outbox.c.due).limit(most)
        found += map(Notice._make, conn.execute(query.with_for_update(skip_locked=True)))
    keep(conn, [notice.id for notice in found])
    return found


def keep(conn: Connection, ids: list[str]) -> None:
    """Claim these notices for a while longer."""
    _change(conn, ids, due=time.time() + CLAIM_SECONDS, host=this_host(), pid=os.getpid())


def bring_forward(conn: Connection, team: str, channels: Collection[str]) -> None:
    """Make due what a dead process had claimed, and what waits to be tried again."""
    begun = outbox.c.pid.is_not(None) | (outbox.c.tries > 0)
    query = select(outbox.c.id, outbox.c.host, outbox.c.pid).with_for_update(skip_locked=True)
    rows = conn.execute(query.where(outbox.c.team == team, outbox.c.channel.in_(channels), begun))
    free = [row.id for row in rows if row.pid is None or not is_running(row)]
    _change(conn, free, due=time.time(), **_UNCLAIMED)


def put_back(conn: Connection, id: str, tries: int, due: float) -> None:
    _change(conn, [id], tries=tries, due=due, **_UNCLAIMED)


def remove(conn: Connection, id: str) -> None:
    conn.execute(outbox.delete().where(outbox.c.id == id))


def prune(conn: Connection, team: str | None, before: float) -> None:
    """Drop the old alerts that are about no run. The other notices go with their runs."""
    old = outbox.delete().where(outbox.c.run == "", outbox.c.created < before)
    conn.execute(old if team is None else old.where(outbox.c.team == team))


def _change(conn: Connection, ids: list[str], **values: Any) -> None:
    for some in batches(ids):
        conn.execute(outbox.update().where(outbox.c.id.in_(some)).values(values))
