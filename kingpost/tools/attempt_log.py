"""One attempt's part of the journal, in which a step that starts again finds what it has done."""

import asyncio
from collections import Counter
from copy import copy
from dataclasses import replace
from typing import Any, TypeVar

from kingpost.core.events import Keyed, OfAttempt
from kingpost.core.jsonish import digest
from kingpost.core.recording import Recording, Track
from kingpost.core.step_id import StepId
from kingpost.core.worker import Worker
from kingpost.store.journal import Journal
from kingpost.store.writer import Row

E = TypeVar("E", bound=OfAttempt)
K = TypeVar("K", bound=Keyed)


class AttemptLog:
    """An attempt is entered again after a pause or a crash, each time with a new one of these."""

    def __init__(self, journal: Journal, step: StepId, attempt: int, worker: Worker) -> None:
        self.journal, self.step, self.attempt, self.worker = journal, step, attempt, worker
        self.met: set[str] = set()
        """The keys of the calls, writes and requests that this entry has come across."""
        self.closed = False
        self.asked_for: list[Any] | None = None
        """In a rehearsal, the content of each key."""
        self._seen: Counter[str] = Counter()

    @property
    def recording(self) -> Recording:
        return self.journal.recording

    @property
    def track(self) -> Track:
        return self.journal.recording.tracks[self.step]

    def key(self, *content: Any) -> tuple[str, int]:
        """The key of the next call with this content, and how many such came before it."""
        if self.closed:
            raise asyncio.CancelledError  # a task that the worker left behind
        base = digest(self.step, self.attempt, *content)[:24]
        if self.asked_for is not None:
            self.asked_for.append(content)
        nth = self._seen[base]
        self._seen[base] += 1
        self.met.add(key := f"{base}.{nth}")
        return key, nth

    def found(self, kind: type[K], key: str) -> K | None:
        event = self.recording.calls.get(key)
        return event if isinstance(event, kind) else None

    def signed(self, event: E) -> E:
        event = copy(event)
        event.step, event.attempt, event.worker = self.step, self.attempt, self.worker.name
        return event

    def note(self, event: E, *rows: Row) -> E:
        """Journal an event of this attempt, and return it as it was kept."""
        return self.journal.note(self.signed(event), *rows)

    def note_once(self, event: Keyed) -> None:
        """`note`, unless an earlier entry of this attempt has."""
        key, _ = self.key(event.kind, event.stored())
        if key not in self.recording.calls:
            self.note(replace(event, key=key))
