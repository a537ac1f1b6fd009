"""Signals sent to runs. One is stored without the run's lease; the journal says who took it."""

import time
from collections.abc import Collection
from typing import Any

from sqlalchemy import Connection, func, select

from kingpost.core.errors import Conflict
from kingpost.core.events import Woke
from kingpost.core.jsonish import dumps, loads
from kingpost.core.run import Status
from kingpost.store import approvals
from kingpost.store.tables.base import batches, upsert
from kingpost.store.tables.runs import events, runs, signals

MAX_SIGNALS = 20_000
"""For one run."""


def deliver(conn: Connection, run: str, signal: Woke, content: str) -> Status:
    """Store a signal unless it is a repeat, and give the status that its run had. `content` is a
    hash of its name and value."""
    # The run's row is locked first, as in every transaction that takes both.
    status: Status = conn.scalars(
        select(runs.c.status).where(runs.c.id == run).with_for_update()
    ).one()
    ours = signals.c.run == run
    if known := conn.scalar(select(signals.c.content).where(ours, signals.c.id == signal.id)):
        if known != content:
            raise Conflict(f'The id "{signal.id}" was given to another signal. Use a new id.')
        return status
    number = conn.scalars(select(func.count()).where(ours)).one()
    if number >= MAX_SIGNALS:
        raise Conflict(f'Run "{run}" has had {MAX_SIGNALS:,} signals, which is the limit.')
    if not approvals.signal(conn, run):
        raise Conflict(f'Run "{run}" is already {status}, so the signal was not kept.')
    approvals.signal_below(conn, run)  # a child may be the one that waits for it
    row = {"run": run, "id": signal.id, "name": signal.name, "number": number, "content": content}
    conn.execute(signals.insert(), {**row, "created": time.time(), "data": dumps(signal.data)})
    return status


def hand_down(conn: Connection, child: str, above: Collection[str], name: str, most: int) -> None:
    """Give a child the oldest signals of a name that the runs above it have not taken."""
    woken = select(events.c.run, events.c.data).where(events.c.kind == Woke.kind)
    query = select(signals).where(signals.c.run.in_(above), signals.c.name == name)
    if not (rows := conn.execute(query.order_by(signals.c.created).with_for_update()).all()):
        return
    heard = conn.execute(woken.where(events.c.run.in_(above)))
    taken = {(run, loads(data).get("id")) for run, data in heard}
    number = conn.scalars(select(func.count()).where(signals.c.run == child)).one()
    for place, row in enumerate([r for r in rows if (r.run, r.id) not in taken][:most], number):
        copy = upsert(conn, signals).values({**row._mapping, "run": child, "number": place})
        conn.execute(copy.on_conflict_do_nothing())
        # The row stays under no name, so that a repeat is still known for one.
        this = signals.c.run == row.run, signals.c.id == row.id
        conn.execute(signals.update().where(*this).values(name=""))


def named(conn: Connection, run: str, names: Collection[str]) -> list[Any]:
    """Rows of `id`, `name`, `created` and `data`. Those of a name are in the order of arrival."""
    query = select(signals).where(signals.c.run == run).order_by(signals.c.number)
    each = (query.where(signals.c.name.in_(some)) for some in batches(sorted(names)))
    return [row for some in each for row in conn.execute(some)]
