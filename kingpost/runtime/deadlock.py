"""Finds child runs that wait for each other's workers, whose slots their parents hold."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from kingpost.core.worker import Worker
from kingpost.store.runs import RunRecord

TeamWorker = tuple[str, str]


class SlotWait(NamedTuple):
    """A step that waits for one of `size` slots, and the slots that are held until it ends."""

    wanted: TeamWorker
    size: int
    holds: frozenset[tuple[TeamWorker, str]]

    @classmethod
    def of(cls, worker: Worker, run: RunRecord) -> "SlotWait":
        # Of the steps of one worker, the outermost has the slot and lends it to the others.
        above = reversed(run.within)
        holds = {(step["team"], step["worker"]): step["slot"] for step in above if "slot" in step}
        return cls((run.team, worker.name), worker.concurrency or 0, frozenset(holds.items()))


def deadlocked(waits: Collection[SlotWait]) -> set[TeamWorker]:
    """The workers whose every slot is held for a wait that cannot end."""
    while True:
        held = Counter(worker for worker, _ in {slot for wait in waits for slot in wait.holds})
        stuck = [wait for wait in waits if held[wait.wanted] >= wait.size]
        if len(stuck) == len(waits):
            return {wait.wanted for wait in stuck}
        waits = stuck
