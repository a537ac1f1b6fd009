"""Ending a run from outside. It needs no team, so it works whatever has become of the code."""

import asyncio

from kingpost.core.errors import Conflict
from kingpost.core.run import OPEN, Run
from kingpost.core.verdict import Verdict, advice, doubts_left
from kingpost.runtime.snapshot import end_run
from kingpost.store.approvals import signal
from kingpost.store.journal import Journal
from kingpost.store.store import Store


async def cancel(store: Store, id: str) -> Run:
    """Stop a run, wherever it is running, and wait until it has stopped. Its writes stand."""
    record = await store.runs.record(id)
    if not await store.database.write(lambda conn: signal(conn, id, cancelled=True)):
        record = await store.runs.record(id)
        if record.status != "cancelled":
            raise Conflict(f'Run "{id}" is already {record.status}, so there is nothing to cancel.')
    store.leases.nudge(id)
    while not await end_unheld(store, id) and (await store.runs.record(id)).status in OPEN:
        await asyncio.sleep(0.05)
    return await store.runs.get(id)


async def end_unheld(store: Store, id: str) -> bool:
    """End a run that is cancelled, or past a deadline with no code to go on with it, unless a
    live process has it."""
    if (taken := await store.leases.take(id)) is None:
        return False
    journal = Journal(store, taken)
    try:
        if journal.record.ended is None:
            await journal.collect()
            if journal.lease.cancelled:
                verdict = Verdict("cancelled", "Cancelled.")
            else:
                reason = "Nobody decided before the deadline, and the team's code has changed."
                verdict = Verdict("partial", reason, {"advice": advice(journal.recording)})
            await end_run(journal, verdict.adding(doubts_left(journal.recording)))
    finally:
        await journal.release()
    return True
