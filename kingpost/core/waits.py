"""The sleeps of a run and its waits for signals, as its journal has them."""

import heapq
from collections.abc import Callable
from datetime import UTC, datetime

from kingpost.core.events import Slept, Woke
from kingpost.core.run import Wait


class Waits:
    """Each is known by its subject."""

    __slots__ = ("_timers", "begun", "ended", "open", "taken")

    def __init__(self) -> None:
        self.begun: dict[str, Slept] = {}
        self.open: dict[str, Slept] = {}
        self.ended: dict[str, Woke] = {}
        self.taken: set[str] = set()
        """The ids of the signals that have ended a wait."""
        self._timers: list[tuple[float, str]] = []

    @property
    def wake(self) -> float | None:
        """When the first open wait runs out."""
        while self._timers:
            until, subject = self._timers[0]
            if subject in self.open and self.open[subject].until == until:
                return until
            heapq.heappop(self._timers)
        return None

    def begin(self, event: Slept) -> None:
        self.begun[event.subject] = self.open[event.subject] = event
        if event.until is not None:
            heapq.heappush(self._timers, (event.until, event.subject))

    def end(self, event: Woke) -> None:
        self.open.pop(event.subject, None)
        self.ended[event.subject] = event
        if event.id:
            self.taken.add(event.id)

    def abandon(self, subjects: list[str]) -> None:
        """Close waits that their step no longer makes, so that they take no signal."""
        for subject in subjects:
            if self.open.pop(subject, None):
                del self.begun[subject]

    def forget_timeouts(self, may_wait_again: Callable[[Woke], bool]) -> None:
        for subject, woke in list(self.ended.items()):
            if woke.name and not woke.id and may_wait_again(woke):
                del self.ended[subject], self.begun[subject]

    def shown(self) -> list[Wait]:
        return [Wait(str(e.step), e.name or None, e.time, e.until) for e in self.open.values()]


def in_words(wait: Slept) -> str:
    """What is waited for, as in 'for the signal "parcel" until 2030-01-02 08:00:00 UTC'."""
    words = [f'for the signal "{wait.name}"'] if wait.name else []
    if wait.until is not None:
        words.append(f"until {datetime.fromtimestamp(wait.until, UTC):%Y-%m-%d %H:%M:%S} UTC")
    return " ".join(words)
