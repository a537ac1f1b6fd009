"""Ending a run that no process is working on. It needs none of the team's code."""

import asyncio
from functools import partial

from kingpost.core.run import OPEN
from kingpost.core.verdict import Verdict, advice, cancelled, doubts_left
from kingpost.runtime.snapshot import end_run
from kingpost.store import approvals, family
from kingpost.store.journal import Journal
from kingpost.store.store import Store
from kingpost.tools.gateway.ask import refusal


async def end_unheld(store: Store, id: str, cause: str = "") -> bool:
    """End a run that is cancelled, or whose request was refused and that cannot go on for a
    `cause`, unless a live process has it."""
    if (taken := await store.leases.take(id)) is None:
        return False
    journal = Journal(store, taken)
    try:
        if journal.record.ended is None:
            await journal.collect()
            if journal.lease.cancelled:
                verdict = cancelled(journal.lease.cancelled_by)
            else:
                asks = journal.recording.asks.values()
                refused = [str(refusal(a)) for a in asks if a.status in ("rejected", "expired")]
                reason = " ".join([*refused[-1:], f"The run cannot go on, because {cause}."])
                verdict = Verdict("partial", reason, {"advice": advice(journal.recording)})
            await end_children(journal)
            await end_run(journal, verdict.adding(doubts_left(journal.recording)))
    finally:
        await journal.release()
    return True


async def until_ended(store: Store, id: str) -> None:
    """Wait for a run that has been cancelled, and end it if nobody is working on it."""
    store.leases.nudge(id)
    while not await end_unheld(store, id) and (await store.runs.record(id)).status in OPEN:
        await asyncio.sleep(0.05)


async def end_children(journal: Journal, undoing: bool = False) -> None:
    """Cancel the children of a run that is ending, and journal how each has ended. While the run
    is `undoing`, those whose undo it has begun are left to finish that."""
    store = journal.store
    own = {c.last.child: c for c in journal.recording.children.values() if c.is_own}
    if not own:
        return
    now = await store.database.read(lambda conn: family.standing(conn, own))
    for id, child in own.items():
        if id not in now:  # the process died before it had stored the run
            if child.last.status in OPEN:
                journal.note(child.news(status="cancelled", reason="It never began."))
        elif not (undoing and child.last.undoing):
            if now[id][0] in OPEN:
                await store.database.write(partial(approvals.cancel, run=id, by=None))
                await until_ended(store, id)
            if now[id][0] in OPEN or now[id] != (child.last.status, child.last.at):
                journal.note(await journal.look_at(child))
