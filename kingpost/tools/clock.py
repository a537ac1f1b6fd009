"""The time that a step spends working, which leaves out its waits for a turn or a provider."""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class WorkClock:
    def __init__(self) -> None:
        self._worked = 0.0
        self._since = time.monotonic()
        self._waits = 0
        self._alarms: dict[Callable[[], object], asyncio.TimerHandle] = {}

    @property
    def worked(self) -> float:
        return self._worked + (0 if self._waits else time.monotonic() - self._since)

    def restart(self) -> None:
        self._worked, self._since = 0.0, time.monotonic()

    @contextmanager
    def waiting(self) -> Iterator[None]:
        self._worked = self.worked
        self._waits += 1
        try:
            yield
        finally:
            self._waits -= 1
            self._since = time.monotonic()

    def alarm(self, seconds: float, ring: Callable[[], object]) -> None:
        """Call `ring` once the work has taken this long."""
        if (left := seconds - self.worked) <= 0:
            ring()
        else:
            loop = asyncio.get_running_loop()
            self._alarms[ring] = loop.call_later(max(left, 0.01), self.alarm, seconds, ring)

    def silence(self) -> None:
        for alarm in self._alarms.values():
            alarm.cancel()
        self._alarms.clear()
