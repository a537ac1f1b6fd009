"""Sets aside a run that keeps killing the process that works on it."""

import asyncio
import threading

from kingpost.core.events import Crashed, Isolated, kinds_of
from kingpost.core.recording import PROGRESS
from kingpost.core.verdict import Verdict, doubts_left
from kingpost.runtime.snapshot import end_run
from kingpost.runtime.unheld import end_children
from kingpost.store import family
from kingpost.store.journal import Journal

TRIES = 3
_PAUSE = 1.0
"""Seconds before a last try. A process that is being killed again and again for some other reason
dies within it, and the try does not count."""


class CrashGuard:
    """Every run of a process dies with it. So a run has its last try while no other suspect is at
    work, and those that only stood by are not blamed."""

    def __init__(self) -> None:
        self._alone = threading.Lock()

    async def admits(self, journal: Journal) -> bool:
        """Whether a run that was just taken may go on. If not, it has been ended."""
        recording = journal.recording
        if journal.record.ended is not None:
            return True
        if journal.lease.orphaned:
            moved = bool(recording.crashes and recording.children) and await _moved_on(journal)
            journal.note(Crashed(children_moved=moved))
            if recording.isolated:
                reason = (
                    f"Its process died {TRIES} times with no progress in between, so it is set "
                    "aside. Look for a crash or an exit in its tools and workers, then retry it."
                )
                await end_children(journal)
                await end_run(journal, Verdict("escalated", reason).adding(doubts_left(recording)))
                return False
            await journal.flush()
        if recording.crashes >= TRIES - 1:
            if not journal.record.within:  # the run that waits for it may hold the lock
                while not self._alone.acquire(blocking=False):
                    await asyncio.sleep(0.05)
                journal.on_release = self._alone.release
            await asyncio.sleep(_PAUSE)
            journal.note(Isolated())
            await journal.flush()
        return True


async def _moved_on(journal: Journal) -> bool:
    """Whether a run's children have made progress since its last crash."""
    about = journal.record.id, kinds_of(PROGRESS), journal.recording.crashed_at
    return await journal.store.database.read(lambda conn: family.has_moved_on(conn, *about))
