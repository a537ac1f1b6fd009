"""Undoes a run's children, each by its own team, in their places among the run's own writes."""

from contextlib import suppress

from kingpost.core.children import Child, calls_of
from kingpost.core.errors import Conflict
from kingpost.core.events import UndoRequested
from kingpost.core.recording import Recording
from kingpost.runtime import directory
from kingpost.runtime.services import Services
from kingpost.runtime.variables import callers, within
from kingpost.store.journal import Journal


class ChildUndos:
    def __init__(self, services: Services, journal: Journal) -> None:
        self._services, self._journal = services, journal
        own = [child for child in journal.recording.children.values() if child.is_own]
        self._left = sorted((c for c in own if c.standing or c.last.undoing), key=_last_write)

    async def since(self, time: float) -> list[str]:
        """Undo those whose last write came after that time, and say what became of each."""
        told = []
        while self._left and _last_write(self._left[-1]) > time:
            told.append(await within(callers(), self._undo(self._left.pop())))
        return told

    async def _undo(self, child: Child) -> str:
        journal, id = self._journal, child.last.child
        asked = journal.recording.undo_request
        # Named for its cause, so that after a crash it is not taken for a person's second request.
        request = UndoRequested(
            by=asked.by if asked else f'run "{journal.record.id}"',
            by_hand=bool(asked and asked.by_hand),
            cause=f"{journal.record.id}/{asked.seq if asked else 0}",
            unattended=asked is None or asked.unattended,
        )
        record, events = await journal.store.runs.load(id)
        try:
            driver = directory.team_of(self._services, record).driver
        except Conflict as error:
            return f"{calls_of(child.standing)} was not undone. {error}"
        journal.note(child.news(undoing=True))
        await journal.flush()
        before = Recording(events).undo_request
        if before is None or before.cause != request.cause:
            with suppress(Conflict):  # it has nothing that can be undone
                await driver.reopen_child(id, request)
        run = await driver.continue_child(id)
        journal.note(await journal.look_at(child))
        if not child.standing:
            return f"{child} was undone."
        why = run.reason if child.last.status == "cancelled" else "They have no undo."
        return f"{child} made {calls_of(child.standing)}, which stand. {why}"


def _last_write(child: Child) -> float:
    return max((effect.time for effect in child.effects.values()), default=0)
