"""A limit on how many go on at once, where the highest priority is let in first."""

import asyncio
import heapq
import itertools
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import NamedTuple

Rank = tuple[int, float]
"""A priority, negated, and a time of arrival where that is kept. The lowest goes first."""

SHADOW_PRIORITY = -2_000_000
"""Below any that a real run can have. A shadow takes no slot, since a real run would wait."""


class _Waiter(NamedTuple):
    rank: Rank
    order: int
    turn: asyncio.Future[None]


class PrioritySemaphore:
    """Like a semaphore, but ordered by priority and shared among event loops."""

    def __init__(self, size: int) -> None:
        self._allowed, self._used = size, 0
        self._queue: list[_Waiter] = []
        self._order = itertools.count()
        self._lock = threading.RLock()

    @property
    def has_room(self) -> bool:
        return self._used < self._allowed

    @asynccontextmanager
    async def slot(self, priority: int = 0) -> AsyncIterator[None]:
        with self._lock:
            turn = self._enter(priority)
        try:
            if turn is not None:
                await turn
            yield
        finally:
            if turn is None or (turn.done() and not turn.cancelled() and not turn.exception()):
                self._leave()

    def _enter(self, priority: int) -> asyncio.Future[None] | None:
        """Take a free slot, or else give the future to wait for."""
        if self._used >= self._allowed:
            return self._enqueue((-priority, 0.0))
        self._used += 1
        return None

    def _leave(self) -> None:
        with self._lock:
            self._used -= 1
            self._admit()

    def _enqueue(self, rank: Rank) -> asyncio.Future[None]:
        turn = asyncio.get_running_loop().create_future()
        heapq.heappush(self._queue, _Waiter(rank, next(self._order), turn))
        return turn

    def _first(self) -> _Waiter | None:
        while self._queue and self._queue[0].turn.cancelled():
            heapq.heappop(self._queue)
        return self._queue[0] if self._queue else None

    def _admit(self, before: Rank | None = None) -> None:
        """Give the free slots to the first waiters, but to none that ranks after `before`."""
        while self._used < self._allowed and (first := self._first()):
            if before is not None and before < first.rank:
                return
            heapq.heappop(self._queue)
            with suppress(RuntimeError):  # its loop has closed
                first.turn.get_loop().call_soon_threadsafe(self._wake, first.turn, None)
                self._used += 1

    def _wake(self, turn: asyncio.Future[None], error: Exception | None) -> None:
        if turn.cancelled():
            if error is None:
                self._leave()
        elif error is None:
            turn.set_result(None)
        else:
            turn.set_exception(error)
