"""The circuit breaker, which tells an outage from scattered failures. Time is passed in."""

import itertools

_RUN = 8
_RUN_WHEN_ALONE = 5
_FIRST_INTERVAL = 0.5
_LONGEST_INTERVAL = 3.0
_IDLE_SECONDS = 60.0


class Breaker:
    """Opens when requests fail one after another, then lets a probe through now and then.

    "One after another" is in order of sending. Failures come back sooner than answers, so in order
    of arrival even a mostly healthy server shows long runs of them.
    """

    def __init__(self) -> None:
        self.opened_at: float | None = None
        self.next_probe = 0.0
        self.numbers = itertools.count(1)
        """One for each request that is sent, from whichever event loop."""
        self._opened_by = 0
        self._failed: set[int] = set()
        self._interval = _FIRST_INTERVAL

    @property
    def open(self) -> bool:
        return self.opened_at is not None

    def succeeded(self, number: int) -> None:
        """Record an answer. Failures of requests that were sent after it still count."""
        if self._failed:
            self._failed = {failed for failed in self._failed.copy() if failed > number}
        if number > self._opened_by:
            self.opened_at = None

    def reset(self) -> None:
        self.opened_at = None
        self._failed.clear()

    def failed(self, now: float, number: int, others_open: int, retry_after: float = 0.0) -> None:
        """The request that was sent `number`th has failed."""
        if self.opened_at is None:
            self._failed.add(number)
            if self._run_around(number) < (_RUN if others_open else _RUN_WHEN_ALONE):
                return
            self.opened_at, self._opened_by, self._interval = now, number, _FIRST_INTERVAL
            self.next_probe = now + _FIRST_INTERVAL
        self.next_probe = max(self.next_probe, now + retry_after)

    def probed(self, now: float) -> None:
        if now - self.next_probe > _IDLE_SECONDS:
            self.opened_at = now  # Nobody was asking, so nothing shows that it was down meanwhile.
        self._interval = min(2 * self._interval, _LONGEST_INTERVAL)
        self.next_probe = now + self._interval

    def _run_around(self, number: int) -> int:
        first = last = number
        while first - 1 in self._failed:
            first -= 1
        while last + 1 in self._failed:
            last += 1
        return last - first + 1
