"""What applies to a run whichever way it came in: its version, admission and deadlines."""

import asyncio
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import Context
from dataclasses import replace

from kingpost.core.errors import QueueFull
from kingpost.core.run import Run
from kingpost.core.semaphore import PrioritySemaphore
from kingpost.core.task import Task, new_id
from kingpost.runtime.nesting import nested
from kingpost.runtime.services import Services
from kingpost.runtime.turn_taking import Proceed, TurnTaking
from kingpost.store import tenants
from kingpost.store.runs import RunRecord

Chooser = Callable[[Task], Awaitable[Services]]

_DISTILLING, _ALARM = "", "\0"
"""The keys of timers, which are no run's id."""
_STORING = 16
"""Runs that are being stored at once. Hundreds would go through their first moves in lockstep,
and leave the provider idle until the last of them had."""


class Engine:
    """The first of `versions` is the current one. It takes every new run unless `choose` is given.
    At most `max_running` runs go on at once, and `max_queued` more wait, by priority."""

    def __init__(
        self,
        versions: Sequence[Services],
        max_running: int,
        max_queued: int,
        choose: Chooser | None = None,
    ) -> None:
        self.versions, self.current, self.store = versions, versions[0], versions[0].store
        self.max_running, self.max_queued, self._choose = max_running, max_queued, choose
        self.running, self.storing = PrioritySemaphore(max_running), PrioritySemaphore(_STORING)
        self.in_background: Counter[str] = Counter()
        """The runs that go on with nobody waiting for them. They have places in the queue too."""
        self.starters: dict[str, Context] = {}
        """The context variables of whoever has submitted or queued a run, until it rests."""
        self.stranded: set[str] = set()
        """The runs that this process has tried, and that its code cannot go on with."""
        self.on_deadline: Callable[[str], None] = lambda id: None
        self.is_swept = False
        """Set while a server looks for passed deadlines, so that no waiting run needs a timer."""
        self.on_alarm: Callable[[], None] = lambda: None
        self.turns = TurnTaking(self.store)
        self.proceed: Proceed | None = None
        self._callers = 0
        self._timers: dict[asyncio.AbstractEventLoop, dict[str, asyncio.TimerHandle]] = {}

    async def record_for(self, task: Task) -> RunRecord:
        """The row of a new run, which names the version that is to do it."""
        if self._choose is None:
            record = self.current.record_for(task)
        else:
            task = nested(task, self.current.spec.name)
            task = replace(task, id=new_id()) if task.id is None else task
            record = (await self._choose(task)).record_for(task)
        # A user's sessions are their own, so only a session with no user needs keeping apart.
        kind, name = ("user", task.user) if task.user else ("session", task.session)
        if name and (tenant := record.tenant):
            stored = await tenants.stored_name(self.store.database, kind, tenant, name)
            setattr(record, kind, stored)
            record.options["names"] = {kind: name}
        return record

    def version_of(self, record: RunRecord) -> Services:
        """The version that began a run or, if that is not here, the current one."""
        return next((v for v in self.versions if v.spec.version == record.version), self.current)

    async def owner(self, id: str) -> Services:
        """The version that goes on with a stored run."""
        return self.version_of(await self.store.runs.record(id))

    @contextmanager
    def queued(self) -> Iterator[None]:
        """A caller's place in the queue for a new run, or `QueueFull`."""
        if self._callers + len(self.in_background) >= self.max_running + self.max_queued:
            raise QueueFull(
                f"{self.max_queued:,} runs are already waiting to start. "
                "Try again later, use batch, or raise max_queued."
            )
        self._callers += 1
        try:
            yield
        finally:
            self._callers -= 1

    def watch_deadline(self, id: str, deadline: float | None) -> None:
        """Call `on_deadline` at that time, in place of any time given for the run before."""
        loop = asyncio.get_running_loop()
        if timer := self._timers.get(loop, {}).pop(id, None):
            timer.cancel()
        if deadline is not None and not self.is_swept:
            left = deadline - time.time() + 0.01
            timer = loop.call_later(left, self._reached, id, context=Context())
            self._timers.setdefault(loop, {})[id] = timer

    def set_alarm(self, wake: float | None) -> None:
        """Call `on_alarm` by that time. One timer serves all the runs that sleep."""
        if wake is None:
            return
        loop = asyncio.get_running_loop()
        timers, at = self._timers.setdefault(loop, {}), loop.time() + wake - time.time() + 0.01

        def ring() -> None:
            del timers[_ALARM]
            self.on_alarm()

        if earlier := timers.get(_ALARM):
            if earlier.when() <= at + 0.01:
                return
            earlier.cancel()
        timers[_ALARM] = loop.call_at(at, ring, context=Context())

    def distill_later(self) -> None:
        """Have the sessions that go quiet distilled. One timer serves them all."""
        services, loop = self.current, asyncio.get_running_loop()
        timers = self._timers.setdefault(loop, {})
        if not services.spec.model or _DISTILLING in timers or not services.memory.distill_after:
            return
        seconds = services.memory.distill_after

        async def sweep() -> None:
            from kingpost.runtime.distilling import distill_quiet

            del timers[_DISTILLING]
            if await distill_quiet(services, seconds):
                self.distill_later()

        def begin() -> None:
            services.background.spawn(sweep(), "Distilling sessions")

        timers[_DISTILLING] = loop.call_later(seconds, begin, context=Context())

    async def settle_down(self) -> None:
        """Leave nothing behind on this event loop."""
        for timer in self._timers.pop(asyncio.get_running_loop(), {}).values():
            timer.cancel()
        for version in self.versions:
            await version.settle_down()

    def _reached(self, id: str) -> None:
        self.watch_deadline(id, None)
        self.on_deadline(id)


def is_overdue(run: Run) -> bool:
    now = time.time()
    return run.status == "waiting" and any(a.deadline and a.deadline <= now for a in run.approvals)


def needs_work(run: Run) -> bool:
    """Whether it is running, or is paused past a deadline or the end of a wait."""
    due = run.wake is not None and run.wake <= time.time()
    return run.status == "running" or due or is_overdue(run)
