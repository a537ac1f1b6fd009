"""Which workers keep failing, and how long their steps usually take."""

import time
from collections import Counter
from collections.abc import Callable

STRIKES = 5
REST_SECONDS = 30.0
SLOW_FACTOR = 3
_SAMPLES = 5
_LEAST_SLOW = 0.25


class Health:
    """Five failures in a row take a worker out. After a rest it gets one step as a probe, and a
    success lets it back in."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._strikes: Counter[str] = Counter()
        self._out_until: dict[str, float] = {}
        self._usual: dict[tuple[str, str], tuple[int, float]] = {}

    def failing(self) -> set[str]:
        """The workers that are out and not yet due a probe."""
        return {name for name, until in self._out_until.items() if until > self._clock()}

    def routed(self, worker: str) -> None:
        if worker in self._out_until:
            self._out_until[worker] = self._clock() + REST_SECONDS

    def failed(self, worker: str) -> bool:
        """Count a failure, and say whether it takes the worker out."""
        self._strikes[worker] += 1
        if self._strikes[worker] == STRIKES:
            self._out_until[worker] = self._clock() + REST_SECONDS
        return self._strikes[worker] == STRIKES

    def succeeded(self, worker: str, step: str, seconds: float) -> bool:
        """Count a success, and say whether it lets the worker back in."""
        count, mean = self._usual.get((worker, step), (0, 0.0))
        if count or len(self._usual) < 10_000:
            self._usual[worker, step] = count + 1, mean + (seconds - mean) / min(count + 1, 20)
        self._strikes[worker] = 0
        return self._out_until.pop(worker, None) is not None

    def slow_after(self, worker: str, step: str) -> float | None:
        """The seconds of work past which this step is unusually slow, once that is known."""
        count, mean = self._usual.get((worker, step), (0, 0.0))
        return max(SLOW_FACTOR * mean, _LEAST_SLOW) if count >= _SAMPLES else None
