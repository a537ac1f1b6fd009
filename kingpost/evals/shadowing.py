"""Plays finished real runs again on a candidate version, whose writes are only recorded."""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable
from dataclasses import replace

from kingpost.checks import mask
from kingpost.control.batching import in_order
from kingpost.core.events import Cached, Ended, Event
from kingpost.core.jsonish import digest
from kingpost.core.run import Simulation
from kingpost.core.semaphore import SHADOW_PRIORITY
from kingpost.evals.running import simulated_task
from kingpost.runtime.background import CONTINUING
from kingpost.store.queries.watching import Selection, finished
from kingpost.store.rollouts import RolloutState
from kingpost.team import Team

log = logging.getLogger("kingpost")

_PREFIX = "shadow-"
_MOST_QUEUED = 10_000


class Shadows:
    """A listener that shadows each run that ends. `catch_up` plays those that it missed."""

    def __init__(
        self, candidate: Team, state: Callable[[], Awaitable[RolloutState]], at_once: int
    ) -> None:
        self._team, self._state, self._at_once = candidate, state, at_once
        self._queue: deque[str] = deque(maxlen=_MOST_QUEUED)
        self._working: set[asyncio.Task[None]] = set()

    def __call__(self, event: Event) -> None:
        if not isinstance(event, Ended) or event.run.startswith(_PREFIX):
            return
        self._queue.append(event.run)
        if len(self._working) < self._at_once:
            self._start()

    async def finish(self, patience: float) -> None:
        """Give what is queued this many seconds."""
        loop = asyncio.get_running_loop()
        if self._queue and not self._working:
            self._start()
        if mine := [done for done in self._working if done.get_loop() is loop]:
            await asyncio.wait(mine, timeout=patience)

    async def catch_up(self, last: int) -> int:
        """Play those of the `last` real runs that have no finished shadow, and count them."""
        state, database = await self._state(), self._team.store.database
        real = Selection(state.team, state.baseline)
        played = Selection(state.team, state.candidate, "shadow")
        done = {row.parent for row in await database.read(lambda c: finished(c, played))}
        rows = await database.read(lambda conn: finished(conn, real, last))
        ids = [row.id for row in rows if row.id not in done]
        return sum([made async for made in in_order(ids, self._play, self._at_once)])

    def _start(self) -> None:
        task = self._team.services.background.spawn(self._work(), CONTINUING)
        self._working.add(task)
        task.add_done_callback(self._working.discard)

    async def _work(self) -> None:
        while self._queue:
            id = self._queue.popleft()
            try:
                await self._play(id)
            except Exception as error:
                log.warning("A shadow run failed: %s", mask(f"{type(error).__name__}: {error}"))
        # At once, or a run that ends before the callback would count on this task.
        self._working.discard(asyncio.current_task())

    async def _play(self, id: str) -> bool:
        team, state = self._team, await self._state()
        if state.stage != "shadow":
            return False
        real, events = await team.store.runs.load(id)
        unfit = real.pruned or real.ended is None or real.status == "cancelled"
        if unfit or (real.mode, real.version) != ("live", state.baseline):
            return False
        if not state.includes(real.user or real.session or id):
            return False
        if any(isinstance(event, Cached) for event in events):
            return False  # the baseline did no work to compare with
        task = simulated_task(team, real, Simulation("shadow", source=id, approvals="approve"))
        record = team.services.record_for(replace(task, id=_PREFIX + digest(id, team.version)[:20]))
        record.user, record.session, record.priority = real.user, real.session, SHADOW_PRIORITY
        record.options |= {k: v for k, v in real.options.items() if k in ("names", "proposed")}
        await team.services.ready()
        journal = await team.services.begin(record)
        await (team.driver.drive(journal) if journal else team.wait(record.id))
        return True
