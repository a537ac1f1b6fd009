"""The mode in which a step is tried on a copy of its journal, to see what its code would do."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any
from uuid import UUID

from kingpost.core import events as e
from kingpost.core.jsonish import digest
from kingpost.core.run import Approval, Simulation
from kingpost.core.semaphore import SHADOW_PRIORITY
from kingpost.core.signals import Diverged
from kingpost.store.journal import Journal, ReadOnlyJournal
from kingpost.store.runs import RunRecord
from kingpost.store.store import Store
from kingpost.store.writer import Lease
from kingpost.tools.attempt_log import AttemptLog
from kingpost.tools.modes import K, Simulated


class Unrehearsed(Diverged):
    """The step needs something that only a real run can give it."""


class Rehearsal(Simulated):
    """No model and no write is called, nobody is asked, and nothing is stored. A write gives its
    own arguments. Reads are made only if it `reads`."""

    offline = True

    def __init__(self, reads: bool) -> None:
        super().__init__(Simulation("replay"), None)
        self.reads = reads
        self.repeats: list[str] = []
        """Why each of its writes that may repeat an earlier one would go to a person."""
        self.pretended = False
        """It was given a made-up result, so how it ended says nothing."""

    def recorded(self, log: AttemptLog, kind: type[K], key: str, today: str) -> Any:
        name, seed = today.rpartition(" ")[2], int(digest(key), 16)
        made = {
            "now": datetime.fromtimestamp(log.track.routes[-1].time, UTC).isoformat(),
            "alert": None,
            "random": seed / 2**128,
            "uuid": str(UUID(int=seed, version=4)),
        }
        if name in made:
            return e.Value(key=key, name=name, value=made[name])
        if name != "has_model":
            raise Unrehearsed
        return None

    def recorded_reply(self, log: AttemptLog, asked: e.ModelCalled) -> e.ModelCalled:
        raise Unrehearsed

    def wake(self, log: AttemptLog, wait: e.Slept) -> e.Woke | None:
        if wait.name:
            raise Unrehearsed
        return super().wake(log, wait)

    def decision(self, log: AttemptLog, subject: str, request: Approval) -> e.Decided:
        raise Unrehearsed


def rehearsing(
    store: Store, record: RunRecord, events: Iterable[e.Event], secrets: Sequence[str]
) -> Journal:
    """A journal of these events of a run, in which no write counts as real and nothing is kept."""
    record = replace(record, mode="replay", priority=SHADOW_PRIORITY)
    past = [replace(ev, simulated=True) if isinstance(ev, e.Intent) else ev for ev in events]
    return ReadOnlyJournal(store, (Lease(record.id, 0), record, past), secrets)
