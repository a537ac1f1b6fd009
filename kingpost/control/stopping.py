"""Ending a run from outside. It needs no team, so it works whatever has become of the code."""

from kingpost.core.errors import Conflict
from kingpost.core.people import named
from kingpost.core.run import Run
from kingpost.runtime.unheld import until_ended
from kingpost.store import approvals
from kingpost.store.store import Store


async def cancel(store: Store, id: str, by: str | None = None) -> Run:
    """Stop a run, wherever it is running, and wait until it has stopped. Its writes stand."""
    record, by = await store.runs.record(id), None if by is None else named(by)
    if not await store.database.write(lambda conn: approvals.cancel(conn, id, by)):
        record = await store.runs.record(id)
        if record.status != "cancelled":
            raise Conflict(f'Run "{id}" is already {record.status}, so there is nothing to cancel.')
    await until_ended(store, id)
    return await store.runs.get(id)
