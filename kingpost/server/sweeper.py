"""The server's background work: starting, waking and recovering runs, and draining."""

import asyncio
import logging
import math
import time
from contextvars import Context
from dataclasses import dataclass

from kingpost.checks import mask
from kingpost.core.errors import KingpostError
from kingpost.runtime.background import CONTINUING
from kingpost.team import Team

log = logging.getLogger("kingpost")

SWEEP_SECONDS = 1.0
_FIRST_REST, _LONGEST_REST = 2.0, 300.0
_MOST_RETRYING = 100
_STRANDED_EVERY = 10
"""So many sweeps pass between two looks at the runs that are stranded."""


@dataclass(slots=True)
class _Backoff:
    due: float
    rest: float = _FIRST_REST
    trouble: str = ""


class Sweeper:
    """Looks for runs that nobody works on, and continues them. One that is halted, as when the
    quota is spent, is logged once and then retried ever more rarely. A stranded one has one try."""

    def __init__(self, team: Team, drain: float) -> None:
        self._team, self._drain = team, drain
        self._backoffs: dict[str, _Backoff] = {}
        self._retrying: set[str] = set()
        self._stranded: dict[str, str] = {}
        self._sweeps_to_look = 0
        self._task: asyncio.Task[None] | None = None
        self.closing = asyncio.Event()

    def open(self) -> None:
        self.closing = asyncio.Event()
        self._team.driver.draining = False
        self.start()

    def start(self) -> None:
        """Begin sweeping, unless that has begun or is over."""
        if (self._task is None or self._task.done()) and not self.closing.is_set():
            self._task = asyncio.create_task(self._keep_sweeping(), context=Context())
            self._team.services.courier.keep_watch()

    def close(self) -> None:
        """Take no more runs, and start none of those that are queued."""
        self.closing.set()
        self._team.driver.draining = True

    async def drain(self) -> None:
        """Give the runs under way time to finish. The rest are stored, for the next server."""
        self.close()
        if self._task is not None:
            self._task.cancel()
            await asyncio.wait([self._task])
        if busy := self._team.services.background.named(CONTINUING):
            log.warning("Stopping. Runs under way get %g s to finish.", self._drain)
            _, left = await asyncio.wait(busy, timeout=self._drain)
            for task in left:
                task.cancel()
            if left:
                log.warning("%d unfinished runs are kept for the next start.", len(left))
                await asyncio.wait(left)
        self._team.driver.draining = False

    def troubles(self) -> dict[str, str]:
        """The error that stops each stuck run, by the run's id. It is not masked."""
        halted = {id: backoff.trouble for id, backoff in self._backoffs.items() if backoff.trouble}
        return halted | self._stranded

    async def _keep_sweeping(self) -> None:
        failing = False
        while True:
            try:
                await self._sweep()
                failing = False
            except Exception as error:
                if not failing:
                    log.warning("Cannot look for orphaned runs: %s", mask(str(error)))
                failing = True
            await asyncio.sleep(SWEEP_SECONDS)

    async def _sweep(self) -> None:
        if not self._team.temporal:  # which has timers and schedules of its own
            if not self.closing.is_set():
                await self._team.scheduler.tick()
            await self._team.driver.wake_due()
        await self._try_stranded()
        ids, now = await self._team.driver.unattended(), time.monotonic()
        for id in ids:
            if (backoff := self._backoffs.get(id)) is None:
                self._backoffs[id] = _Backoff(now + _FIRST_REST)
                self._team.driver.in_background(id)
            elif backoff.due <= now and len(self._retrying) < _MOST_RETRYING:
                backoff.due = math.inf
                self._retrying.add(id)
                self._team.services.background.spawn(self._retry(id, backoff), CONTINUING)
        # A run that is being worked on is not listed, so it is forgotten only after a while.
        unlisted = self._backoffs.keys() - ids - self._retrying
        if any(self._backoffs[id].trouble for id in unlisted):
            self._sweeps_to_look = 0  # it may be stranded now, and must not drop out of sight
            await self._try_stranded()
        for id in unlisted:
            self._backoffs[id].trouble = ""
            if self._backoffs[id].due + _LONGEST_REST < now:
                del self._backoffs[id]

    async def _try_stranded(self) -> None:
        self._sweeps_to_look -= 1
        if self._sweeps_to_look > 0:
            return
        driver = self._team.driver
        self._stranded, untried = await driver.stranded()
        room = max(_MOST_RETRYING - len(driver.engine.in_background), 1)
        self._sweeps_to_look = 1 if untried[room:] else _STRANDED_EVERY
        for id in untried[:room]:
            driver.in_background(id)

    async def _retry(self, id: str, backoff: _Backoff) -> None:
        try:
            await self._team.wait(id)
            backoff.rest, backoff.trouble = _FIRST_REST, ""
        except Exception as error:
            known = isinstance(error, KingpostError)
            backoff.trouble = str(error) if known else f"{type(error).__name__}: {error}"
            backoff.rest = min(backoff.rest * 2, _LONGEST_REST)
        finally:
            backoff.due = time.monotonic() + backoff.rest
            self._retrying.discard(id)
