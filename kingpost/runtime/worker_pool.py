"""The workers across all runs: who is in, who is out, and how many steps each has at once."""

import time
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager, nullcontext

from kingpost.core.health import Health
from kingpost.core.jsonish import dumps
from kingpost.core.semaphore import SHADOW_PRIORITY, PrioritySemaphore
from kingpost.core.worker import Worker
from kingpost.runtime.deadlock import SlotWait, deadlocked
from kingpost.runtime.spec import Spec
from kingpost.store.cluster.slots import Slots
from kingpost.store.runs import RunRecord
from kingpost.store.store import Store

_FRESH_SECONDS = 1.0


class WorkerPool:
    def __init__(self, spec: Spec, store: Store) -> None:
        self._spec, self._store = spec, store
        self.health = Health()
        self._gates = {
            worker.name: Slots(store, dumps([spec.name, worker.name]), worker.concurrency)
            for worker in spec.workers
            if worker.concurrency
        }
        self._spares = {name: PrioritySemaphore(1) for name in self._gates}
        self._waits: list[SlotWait] = []
        self._offline: frozenset[str] = frozenset()
        self._read_at = self._asked_at = -float("inf")

    def slot(
        self, worker: Worker, run: RunRecord, others: Callable[[], Iterable["WorkerPool"]]
    ) -> AbstractAsyncContextManager[None]:
        """A run that the same worker's step waits for uses that step's slot."""
        gate, name = self._gates.get(worker.name), (run.team, worker.name)
        if gate is None or run.priority == SHADOW_PRIORITY:
            return nullcontext()
        if any((step["team"], step["worker"]) == name for step in run.within):
            return nullcontext()
        if (wait := SlotWait.of(worker, run)).holds:
            return self._second_slot(worker, run, wait, others())
        return gate.slot(run.priority)

    @asynccontextmanager
    async def _second_slot(
        self, worker: Worker, run: RunRecord, wait: SlotWait, others: Iterable["WorkerPool"]
    ) -> AsyncIterator[None]:
        """In a deadlock the steps that have the worker's slots are idle, so one more may go."""
        async with AsyncExitStack() as held:
            self._waits.append(wait)
            try:
                waits = {each for pool in (self, *others) for each in pool._waits.copy()}
                stuck = wait.wanted in deadlocked(waits)
                if not stuck:
                    await held.enter_async_context(self._gates[worker.name].slot(run.priority))
            finally:
                self._waits.remove(wait)
            if stuck:
                await held.enter_async_context(self._spares[worker.name].slot(run.priority))
            yield

    async def give_back(self) -> None:
        """Give up the slots that are kept for steps to come."""
        for gate in self._gates.values():
            await gate.give_back()

    async def offline(self) -> frozenset[str]:
        """The workers that an operator has taken out, as of a second or two ago."""
        now = time.monotonic()
        # One run refreshes the list for all, unless it is too old for the others to go by.
        if now - self._asked_at > _FRESH_SECONDS or now - self._read_at > 2 * _FRESH_SECONDS:
            self._asked_at = now
            rows = await self._store.roster.workers(self._spec.name)
            if now > self._read_at:
                self._offline, self._read_at = frozenset(r.name for r in rows if r.offline), now
        return self._offline

    async def set_offline(self, name: str, offline: bool) -> None:
        self._spec.require_worker(name)
        await self._store.roster.mark(self._spec.name, name, offline=offline)
        self._asked_at = -float("inf")
        await self.offline()
