"""Ending a run that no process is working on. It needs none of the team's code."""

from kingpost.core.verdict import Verdict, advice, cancelled, doubts_left
from kingpost.runtime.snapshot import end_run
from kingpost.store.journal import Journal
from kingpost.store.store import Store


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
                verdict = cancelled(journal.lease.cancelled_by)
            else:
                reason = "Nobody decided before the deadline, and the team's code has changed."
                verdict = Verdict("partial", reason, {"advice": advice(journal.recording)})
            await end_run(journal, verdict.adding(doubts_left(journal.recording)))
    finally:
        await journal.release()
    return True
