"""The queue in front of an endpoint: who goes next, and when."""

import asyncio
import heapq
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from kingpost.models.limits.breaker import Breaker
from kingpost.models.limits.capacity import START, Capacity
from kingpost.models.limits.rates import RateLimiter

# Sending a request and reading its refusal take this many turns of the event loop, however long
# a busy loop takes over each.
_TURNS_TO_SEND = 7
_TURNS_TO_READ = 4
_TURNS_TO_HAND_ON = 3


class Unavailable(Exception):
    """The endpoint is down, and this caller has a fallback."""


@dataclass(order=True, slots=True)
class _Waiter:
    place: tuple[int, int]
    turn: asyncio.Future[int] = field(compare=False)
    tokens: int = field(compare=False)
    divert: bool = field(compare=False)


class AdmissionQueue:
    """Admits requests within the learned capacity, the stated rates and the breaker.

    It belongs to one event loop. An admitted request gets a number, in order of sending, and its
    caller must `leave`.
    """

    def __init__(self, capacity: Capacity, breaker: Breaker, settle: float) -> None:
        self.loop = asyncio.get_running_loop()
        self.open = 0
        self._capacity = capacity
        self._breaker = breaker
        self.limiter: RateLimiter | None = None
        self._settle = settle
        self._sent = 0
        self._not_before = 0.0
        self._queue: list[_Waiter] = []
        self._backing_off: dict[asyncio.Future[None], None] = {}
        self._throttled: deque[tuple[int, bool, asyncio.Future[None]]] = deque()
        self._timer: asyncio.TimerHandle | None = None
        self._search: asyncio.Task[None] | None = None
        self._meter: asyncio.Task[None] | None = None

    @property
    def backlog(self) -> bool:
        return bool(self._queue)

    def has_waiting(self, priority: int) -> bool:
        """Whether a request of that priority would have another queued before it."""
        return (head := self._head()) is not None and head.place[0] <= -priority

    def enter_now(self) -> int | None:
        """A number, if there is no need to queue."""
        if self._queue or self.limiter or self._delay() != 0:
            return None
        return self._admit()

    async def enter(self, place: tuple[int, int], tokens: int, divert: bool) -> int:
        """Queue for a number. The lowest `place` goes first."""
        if divert and self._breaker.open and (self._queue or self._delay() != 0):
            raise Unavailable
        turn: asyncio.Future[int] = self.loop.create_future()
        heapq.heappush(self._queue, _Waiter(place, turn, tokens, divert))
        self.admit_waiting()
        try:
            return await turn
        except asyncio.CancelledError:
            if turn.done() and not turn.cancelled() and turn.exception() is None:
                self.leave()
            self.admit_waiting()
            raise

    def leave(self) -> None:
        """Give a slot back. `admit_waiting` hands it on, once the outcome is recorded."""
        self.open -= 1

    async def back_off(self, seconds: float, *, until_room: bool) -> None:
        """Wait before trying again; with `until_room`, only until `served` shows room."""
        woken: asyncio.Future[None] = self.loop.create_future()
        timer = self.loop.call_later(seconds, _wake, woken)
        self._backing_off[woken] = None
        if until_room:
            self._throttled.append((self._sent, self.open >= START, woken))
        try:
            await woken
        finally:
            timer.cancel()
            del self._backing_off[woken]

    async def yield_to_next(self) -> None:
        """Let the next request go out before the caller turns to its own work, since the slot
        would stand idle through that work and through everyone else's in the same turn."""
        for _ in range(_TURNS_TO_HAND_ON):
            await asyncio.sleep(0)

    def served(self, number: int) -> None:
        """Wake throttled requests that need wait no longer, or they become the batch's tail."""
        # The provider has served a request that was sent after it refused these.
        while self._throttled and (self._throttled[0][0] < number or self._throttled[0][2].done()):
            _wake(self._throttled.popleft()[2])
        # This one was refused among many, and a slot is now free that nobody else wants.
        if self._throttled and self._throttled[0][1] and not self._queue:
            _wake(self._throttled.popleft()[2])

    def pause(self, seconds: float) -> None:
        self._not_before = max(self._not_before, self.loop.time() + seconds)

    def fail_all(self, error: Callable[[], BaseException]) -> None:
        """Raise an error in everyone who is waiting."""
        waiting: list[asyncio.Future[int] | asyncio.Future[None]] = [*self._backing_off]
        waiting += [waiter.turn for waiter in self._queue]
        self._queue.clear()
        for future in waiting:
            if not future.done():
                future.set_exception(error())

    def divert(self) -> None:
        """Raise `Unavailable` in each queued caller that has a fallback."""
        for waiter in self._queue:
            if waiter.divert and not waiter.turn.done():
                waiter.turn.set_exception(Unavailable())

    def admit_waiting(self) -> None:
        """Admit whoever may go now, and arrange to be called when the next one may."""
        while self._head() is not None:
            delay = self._delay()
            if delay is None:
                if self._search is None and self._capacity.searching(self.loop.time()):
                    self._search = self.loop.create_task(self._widen())
            elif delay:
                if self._timer is not None:
                    self._timer.cancel()
                self._timer = self.loop.call_later(delay, self.admit_waiting)
            elif self.limiter is None:
                heapq.heappop(self._queue).turn.set_result(self._admit())
                continue
            elif self._meter is None:
                self._meter = self.loop.create_task(self._admit_metered(self.limiter))
            return
        if self._meter is not None:
            self._meter.cancel()
            self._meter = None

    def _head(self) -> _Waiter | None:
        while self._queue and self._queue[0].turn.done():
            heapq.heappop(self._queue)
        return self._queue[0] if self._queue else None

    def _delay(self) -> float | None:
        """Seconds until a request may go, or None if that takes a free slot."""
        if self._breaker.open:
            return max(0.0, max(self._breaker.next_probe, self._not_before) - self.loop.time())
        if self.open >= self._capacity.limit:
            return None
        return max(0.0, self._not_before - self.loop.time())

    def _admit(self) -> int:
        now = self.loop.time()
        if self._breaker.open:
            self._breaker.probed(now)
        elif gap := self._capacity.gap(now):
            # Counted from when it was due, so that timers firing late do not lower the rate.
            self._not_before = max(self._not_before, now - gap / 2) + gap
        self.open += 1
        self._sent = next(self._breaker.numbers)
        return self._sent

    async def _admit_metered(self, limiter: RateLimiter) -> None:
        while (waiter := self._head()) is not None and self._delay() == 0:
            try:
                wait = await limiter.take(waiter.tokens)
            except Exception as error:
                if not waiter.turn.done():
                    waiter.turn.set_exception(error)
                continue
            if wait:
                await asyncio.sleep(wait)
            elif not waiter.turn.done():
                waiter.turn.set_result(self._admit())
        self._meter = None
        self.admit_waiting()

    async def _widen(self) -> None:
        try:
            while True:
                for _ in range(_TURNS_TO_SEND):
                    await asyncio.sleep(0)
                await asyncio.sleep(self._settle)
                for _ in range(_TURNS_TO_READ):
                    await asyncio.sleep(0)
                full = self._head() is not None and self._delay() is None
                if not (full and self._capacity.searching(self.loop.time())):
                    return
                self._capacity.widen()
                self.admit_waiting()
        finally:
            self._search = None


def _wake(future: asyncio.Future[None]) -> None:
    if not future.done():
        future.set_result(None)
