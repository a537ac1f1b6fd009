"""Signals sent to runs. One is stored without the run's lease; the journal says who took it."""

import time
from collections.abc import Collection
from typing import Any

from sqlalchemy import Connection, func, select

from kingpost.core.errors import Conflict
from kingpost.core.events import Woke
from kingpost.core.jsonish import dumps
from kingpost.core.run import Status
from kingpost.store import approvals
from kingpost.store.tables.base import batches
from kingpost.store.tables.runs import runs, signals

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
    row = {"run": run, "id": signal.id, "name": signal.name, "number": number, "content": content}
    conn.execute(signals.insert(), {**row, "created": time.time(), "data": dumps(signal.data)})
    return status


def named(conn: Connection, run: str, names: Collection[str]) -> list[Any]:
    """Rows of `id`, `name`, `created` and `data`. Those of a name are in the order of arrival."""
    query = select(signals).where(signals.c.run == run).order_by(signals.c.number)
    each = (query.where(signals.c.name.in_(some)) for some in batches(sorted(names)))
    return [row for some in each for row in conn.execute(some)]
