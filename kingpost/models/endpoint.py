"""One remote service, and the only layer that retries calls to it."""

import asyncio
import itertools
import random
from collections.abc import Awaitable, Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any, Literal, NoReturn, TypeVar

from kingpost.core.errors import KingpostError, ProviderRefused
from kingpost.models.failures import Failure, classify
from kingpost.models.limits.admission import AdmissionQueue, Unavailable
from kingpost.models.limits.breaker import Breaker
from kingpost.models.limits.capacity import Capacity
from kingpost.models.limits.rates import MinuteLimiter, RateLimiter

T = TypeVar("T")
Waiting = Callable[[], AbstractContextManager[Any]]

_FIRST_BACKOFF = 0.2
_LONGEST_BACKOFF = 8.0
_EARLY_RETRIES = 4
_FAILURES_BEFORE_DIVERTING = 3
_FAILURES_TO_CONNECT = 3


class Endpoint:
    """Shares one adaptive limit, rate limit and circuit breaker among all calls to a service.

    A call fails after `attempts` failures; throttling is not one. With `persist`, neither is a
    failure while nothing else succeeds, so calls outlast an outage. After `patience` seconds with
    no success, all who wait get `ProviderRefused`. `settle` is how long a refusal takes to arrive.
    """

    def __init__(
        self,
        name: str,
        requests_per_minute: float | None = None,
        tokens_per_minute: float | None = None,
        *,
        limiter: RateLimiter | None = None,
        attempts: int = 3,
        persist: bool = False,
        patience: float = 600.0,
        settle: float = 0.02,
        classify: Callable[[BaseException], Failure] = classify,
    ) -> None:
        for rate in (requests_per_minute, tokens_per_minute):
            if rate is not None and not rate > 0:
                raise KingpostError(f"A limit a minute for {name} must be above zero, not {rate}.")
        if limiter is None and (requests_per_minute or tokens_per_minute):
            limiter = MinuteLimiter(requests_per_minute, tokens_per_minute)
        self.name = name
        self.limiter = limiter
        self.capacity = Capacity()
        self.breaker = Breaker()
        self._attempts = attempts
        self._persist = persist
        self._patience = patience
        self._settle = settle
        self._classify = classify
        self._queues: dict[asyncio.AbstractEventLoop, AdmissionQueue] = {}
        self._places = itertools.count()
        self._served = 0
        self._answered = False
        self._stalls = 0

    async def call(
        self,
        fn: Callable[[], Awaitable[T]],
        *,
        retry: bool | Literal["throttled"],
        waiting: Waiting = nullcontext,
        priority: int = 0,
        tokens: int = 0,
        divert: bool = False,
    ) -> T:
        """Await `fn()` when its turn comes, and again if `retry` and its error may pass.
        With `retry="throttled"`, only a 429 is tried again.

        `fn` brings its own timeout, and its last error is raised as it is. All queueing and backoff
        happen inside `waiting()`. A higher `priority` goes first. With `divert`, an endpoint that
        is down raises `Unavailable` instead of making the caller wait.
        """
        queue = self._current_queue()
        place = (-priority, next(self._places))
        failures = counted = throttles = 0
        served_at_failure, timed_out = self._served, False
        trouble_since: float | None = None
        while True:
            number = queue.enter_now()
            if number is None:
                with waiting():
                    number = await queue.enter(place, tokens, divert)
            served_before, started = self._served, queue.loop.time()
            try:
                # Once a request has hung, the time that the next one hangs is not the caller's.
                with waiting() if timed_out else nullcontext():
                    result = await fn()
            except Exception as raised:
                error, failure = raised, self._classify(raised)
            except BaseException:
                queue.leave()
                queue.admit_waiting()
                raise
            else:
                handing_on = queue.backlog and not self.capacity.searching(started)
                self._succeeded(queue, number, started)
                if handing_on and retry is True:
                    await queue.yield_to_next()
                return result

            pause = self._failed(queue, number, started, failure, self._served - served_before)
            if failure.kind == "refused":
                self._refuse_all(
                    queue, f"refuses every request ({failure.detail}). {failure.advice}"
                )
            if retry not in (True, failure.kind) or failure.kind in ("rejected", "overflow"):
                raise error
            others_succeed = self._served > served_at_failure
            served_at_failure = self._served
            if others_succeed or trouble_since is None:
                trouble_since = queue.loop.time()
            if failure.kind == "throttled":
                throttles += 1
            else:
                failures += 1
                timed_out |= failure.kind == "timeout"
                counted += others_succeed or not self._persist
                if divert and (self.breaker.open or failures >= _FAILURES_BEFORE_DIVERTING):
                    raise Unavailable from error
                if counted >= self._attempts:
                    raise error
                # To the back, or a request that crashes the server would be every probe.
                place = (-priority, next(self._places))
            self._check_patience(queue, failure, failures, trouble_since, divert)
            if not self.breaker.open:
                early = failure.kind == "throttled" and throttles <= _EARLY_RETRIES
                with waiting():
                    await queue.back_off(
                        pause or _backoff(failures + throttles, failure), until_room=early
                    )

    def has_waiting(self, priority: int) -> bool:
        """Whether calls of at least that priority are queued on the running loop."""
        queue = self._queues.get(asyncio.get_running_loop())
        return queue is not None and queue.has_waiting(priority)

    def _current_queue(self) -> AdmissionQueue:
        loop = asyncio.get_running_loop()
        if (queue := self._queues.get(loop)) is None:
            for ended in [other for other in self._queues.copy() if other.is_closed()]:
                self._queues.pop(ended, None)
            queue = self._queues[loop] = AdmissionQueue(self.capacity, self.breaker, self._settle)
        queue.limiter = self.limiter
        return queue

    def _succeeded(self, queue: AdmissionQueue, number: int, started: float) -> None:
        saturated = queue.backlog or queue.open >= self.capacity.limit
        queue.leave()
        self._served += 1
        self._answered, self._stalls = True, 0
        self.breaker.succeeded(number)
        now = queue.loop.time()
        self.capacity.succeeded(now, now - started, saturated=saturated)
        queue.served(number)
        queue.admit_waiting()

    def _failed(
        self, queue: AdmissionQueue, number: int, started: float, failure: Failure, served: int
    ) -> float:
        """Record a failure during which `served` others succeeded. Returns the pause for all."""
        queue.leave()
        now, pause = queue.loop.time(), 0.0
        asked = min(failure.retry_after or 0.0, self._patience)
        self._answered |= failure.kind != "unreachable"
        if failure.kind == "throttled":
            self.capacity.throttled(now, queue.open)
            if not queue.open:
                self._stalls += 1
                pause = _backoff(self._stalls, failure)
                self.capacity.stalled(now, pause, backlog=queue.backlog)
                if pause <= self._patience:
                    queue.pause(pause)
        elif failure.kind == "timeout" and served:
            self.capacity.overloaded(now, now - started, served)
        elif failure.kind in ("failed", "timeout", "unreachable"):
            was_open = self.breaker.open
            self.breaker.failed(now, number, queue.open, asked)
            if self.breaker.open and not was_open:
                queue.divert()
        elif failure.kind == "refused":
            return pause  # Nobody is to take the slot.
        else:
            self.breaker.succeeded(number)
        queue.admit_waiting()
        return pause

    def _check_patience(
        self, queue: AdmissionQueue, failure: Failure, failures: int, since: float, divert: bool
    ) -> None:
        never_reached = self._persist and not self._answered and not divert
        if never_reached and (failures >= _FAILURES_TO_CONNECT or self.breaker.open):
            advice = "Start the server or correct its address"
            self._refuse_all(queue, f"cannot be reached ({failure.detail}). {advice}")
        if self.breaker.opened_at is not None:
            since = min(since, self.breaker.opened_at)
        lasted, asked = queue.loop.time() - since, failure.retry_after or 0.0
        if lasted + asked <= self._patience:
            return
        if divert:
            raise Unavailable
        problem = (
            f"asks for a wait of {asked:.0f} s"
            if asked > self._patience
            else f"has served nothing for {lasted:.0f} s"
        )
        self._refuse_all(queue, f"{problem} ({failure.detail}). Wait until it is back")

    def _refuse_all(self, queue: AdmissionQueue, problem: str) -> NoReturn:
        message = f"{self.name} {problem}, then run again to continue."
        self.breaker.reset()
        queue.fail_all(lambda: ProviderRefused(message))
        raise ProviderRefused(message)


def _backoff(tries: int, failure: Failure) -> float:
    """Never less than the server asked for, and spread out so that callers do not return as one."""
    if failure.retry_after:
        return failure.retry_after + random.uniform(0, min(1.0, failure.retry_after / 10))
    return random.uniform(0.5, 1) * min(_LONGEST_BACKOFF, _FIRST_BACKOFF * 2.0 ** min(tries - 1, 9))
