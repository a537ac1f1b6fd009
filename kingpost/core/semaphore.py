"""A limit on how many go on at once, where the highest priority is let in first."""

import asyncio
import heapq
import itertools
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager


class PrioritySemaphore:
    """Like a semaphore, but ordered by priority and shared among event loops."""

    def __init__(self, size: int) -> None:
        self._free = size
        self._queue: list[tuple[int, int, asyncio.Future[None]]] = []
        self._order = itertools.count()
        self._lock = threading.Lock()

    @asynccontextmanager
    async def slot(self, priority: int = 0) -> AsyncIterator[None]:
        turn = None
        with self._lock:
            if self._free > 0:
                self._free -= 1
            else:
                turn = asyncio.get_running_loop().create_future()
                heapq.heappush(self._queue, (-priority, next(self._order), turn))
        try:
            if turn is not None:
                await turn
            yield
        finally:
            if turn is None or not turn.cancelled():
                self._release()

    def _release(self) -> None:
        with self._lock:
            while self._queue:
                turn = heapq.heappop(self._queue)[2]
                if not turn.cancelled():
                    turn.get_loop().call_soon_threadsafe(self._hand_over, turn)
                    return
            self._free += 1

    def _hand_over(self, turn: asyncio.Future[None]) -> None:
        if turn.cancelled():
            self._release()
        else:
            turn.set_result(None)
