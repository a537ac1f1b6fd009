"""Limits that a user states for a minute."""

import time
from collections import deque
from collections.abc import Callable
from typing import Protocol

_MINUTE = 60.0


class RateLimiter(Protocol):
    """An allowance of requests and tokens, which may be shared with other processes."""

    async def take(self, tokens: int) -> float:
        """Take one request and `tokens` and return 0, or take nothing and return the wait."""

    async def charge(self, tokens: int) -> None:
        """Count tokens that a request used beyond those it took."""


class MinuteLimiter:
    """This process's allowance. Requests are evenly spaced, since providers also enforce their
    limits by the second; tokens are counted over a sliding minute."""

    def __init__(
        self,
        requests_per_minute: float | None = None,
        tokens_per_minute: float | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._gap = _MINUTE / requests_per_minute if requests_per_minute else 0.0
        self._allowance = tokens_per_minute
        self._clock = clock
        self._next = float("-inf")
        self._spent: deque[tuple[float, int]] = deque()
        self._total = 0

    async def take(self, tokens: int) -> float:
        now = self._clock()
        while self._spent and self._spent[0][0] <= now:
            self._total -= self._spent.popleft()[1]
        if now < self._next:
            return self._next - now
        # A request larger than the whole allowance goes alone, or it would wait for ever.
        if self._allowance and self._spent and self._total + tokens > self._allowance:
            return self._spent[0][0] - now
        self._next = now + self._gap
        await self.charge(tokens)
        return 0.0

    async def charge(self, tokens: int) -> None:
        if self._allowance and tokens > 0:
            self._spent.append((self._clock() + _MINUTE, tokens))
            self._total += tokens
