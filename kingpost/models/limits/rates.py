"""Limits that a user states for a minute."""

import time
from collections.abc import Callable
from typing import Protocol

from kingpost.core.allowance import Allowance


class RateLimiter(Protocol):
    """An allowance of requests and tokens, which may be shared with other processes."""

    async def take(self, tokens: int) -> float:
        """Take one request and `tokens` and return 0, or take nothing and return the wait."""

    async def charge(self, tokens: int) -> None:
        """Count tokens that a request used beyond those it took."""


class MinuteLimiter:
    """An allowance that is kept in this process."""

    def __init__(
        self,
        requests_per_minute: float | None = None,
        tokens_per_minute: float | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._allowance, self._clock = Allowance(requests_per_minute, tokens_per_minute), clock

    async def take(self, tokens: int) -> float:
        return self._allowance.take(self._clock(), tokens)

    async def charge(self, tokens: int) -> None:
        self._allowance.charge(self._clock(), tokens)
