"""A process that takes a team's runs from Temporal, and drives each to its next pause."""

import asyncio
import logging
import random
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta

from temporalio import activity
from temporalio.exceptions import ApplicationError, ApplicationErrorCategory
from temporalio.worker import Worker

from kingpost.checks import mask, redact
from kingpost.cluster.schedules import TemporalSchedules
from kingpost.cluster.workflow import LONGEST_WAIT, PROCEED, RingWorkflow, RunWorkflow
from kingpost.control.batching import in_order
from kingpost.control.driver import Driver
from kingpost.control.remote import RemoteDriver
from kingpost.control.temporal import Temporal
from kingpost.core.errors import KingpostError, NotFound, StoreError, Stranded
from kingpost.core.run import PAUSED
from kingpost.team import Team

BEAT_SECONDS = 2.0
LOOK_SECONDS = 0.5
SWEEP_SECONDS = 2.0
STRANDED_SECONDS = 10.0
MOST_SLOTS = 100_000
LONGEST_DRAIN = 86_400

log = logging.getLogger("kingpost")


async def work(
    team: Team,
    stop: asyncio.Event,
    *,
    slots: int = 100,
    drain: float = 25.0,
    on_ready: Callable[[], object] = lambda: None,
) -> None:
    """Work on up to `slots` runs at once until `stop` is set. The runs in hand then have `drain`
    seconds to reach a pause, and those that do not are left for other workers."""
    remote = team.driver
    if not isinstance(remote, RemoteDriver):
        raise KingpostError("A worker needs Temporal's address: give --temporal HOST:PORT.")
    if not 1 <= slots <= MOST_SLOTS:
        raise KingpostError(f"A worker has from 1 to {MOST_SLOTS:,} slots, not {slots}.")
    if not 0 <= drain <= LONGEST_DRAIN:
        raise KingpostError(f"A drain is from 0 to {LONGEST_DRAIN:,} seconds, not {drain:g}.")
    temporal = await remote.temporal()
    activities = _Activities(team, temporal, slots)
    schedules = TemporalSchedules(team.scheduler, temporal)
    # Before any run is taken, since this can block the loop and with it the heartbeats.
    await team.services.ready()
    worker = Worker(
        temporal.client,
        task_queue=temporal.queue,
        workflows=[RunWorkflow, RingWorkflow],
        activities=[activities.proceed, schedules.start_due],
        max_concurrent_activities=slots,
        # A cached workflow's next move would wait for this process, though it had died.
        max_cached_workflows=0,
        # This turns off the deadlock detector, which takes a freeze for a deadlock and then
        # raises errors in threads at random. The workflow has none of a user's code.
        debug_mode=True,
        # An eager activity would jump the queue, whatever its priority.
        disable_eager_activity_execution=True,
        max_heartbeat_throttle_interval=timedelta(seconds=BEAT_SECONDS),
        graceful_shutdown_timeout=timedelta(seconds=drain),
    )
    async with worker:
        endless = _sweep(temporal), activities.pick_up(), schedules.keep_registered()
        chores = [asyncio.create_task(chore) for chore in (*endless, activities.try_stranded())]
        team.services.courier.keep_watch()
        on_ready()
        try:
            await stop.wait()
        finally:
            for chore in chores:
                chore.cancel()
            asyncio.get_running_loop().call_later(drain, activities.end)
    if activities.tasks:
        await asyncio.wait(activities.tasks)


class _Activities:
    def __init__(self, team: Team, temporal: Temporal, slots: int) -> None:
        self.tasks: set[asyncio.Task[float | None]] = set()
        self._slots, self._driver = slots, Driver(team.driver.engine)
        self._temporal, self._handovers = temporal, temporal.handovers
        self._over = False
        team.driver.engine.on_alarm = lambda: None  # sleeps are Temporal's to time

    def end(self) -> None:
        self._over = True
        for task in self.tasks:
            task.cancel()

    async def pick_up(self) -> None:
        """Go on at once with the runs whose lease has run out. Temporal sends those too, but
        only after its backlog of workflow tasks, and only to a worker with a free slot."""
        before, taken = set[str](), dict[str, asyncio.Task[float | None]]()
        while True:
            await asyncio.sleep(LOOK_SECONDS)
            try:
                dropped = await self._handovers.dropped()
            except KingpostError:
                dropped = set()
            taken = {id: task for id, task in taken.items() if not task.done()}
            # Seen twice, since after an outage every lease has run out until its next beat.
            for id in list((dropped & before) - taken.keys())[: self._slots - len(taken)]:
                taken[id] = self._begin(id)
            before = dropped

    async def try_stranded(self) -> None:
        """Try this worker's code on each stranded run. Temporal might send it to any other."""

        async def go_on(id: str) -> None:
            await asyncio.wait([self._begin(id)])
            if id not in self._driver.engine.stranded:  # its workflow has a new time to keep
                await self._temporal.tell(await self._handovers.work_item(id))

        while True:
            with suppress(KingpostError):
                async for _ in in_order((await self._driver.stranded())[1], go_on, self._slots):
                    pass
            await asyncio.sleep(STRANDED_SECONDS)

    @activity.defn(name=PROCEED)
    async def proceed(self, id: str) -> float | None:
        if self._over:
            return 0
        task = self._begin(id)
        while not task.done():
            activity.heartbeat()
            # Temporal also cancels when it has merely missed some heartbeats. Stopping then would
            # leave a write in doubt, so the lease alone says whether this process may go on.
            with suppress(asyncio.CancelledError):
                await asyncio.wait([task], timeout=BEAT_SECONDS)
        if task.cancelled():
            return 0
        if (error := task.exception()) is not None:
            # Only its kind, since the message may quote a customer. It has been logged, and
            # Temporal's library logs a traceback for each failure that is not called benign.
            raise ApplicationError(type(error).__name__, category=ApplicationErrorCategory.BENIGN)
        return task.result()

    def _begin(self, id: str) -> asyncio.Task[float | None]:
        def done(task: asyncio.Task[float | None]) -> None:
            self.tasks.discard(task)
            if not task.cancelled():
                task.exception()  # it was logged, masked, and must not be logged whole

        task = asyncio.create_task(self._to_next_pause(id))
        self.tasks.add(task)
        task.add_done_callback(done)
        return task

    async def _to_next_pause(self, id: str) -> float | None:
        driver = self._driver
        try:
            run = await driver.proceed(id)
        except NotFound:
            return None
        except Exception as error:
            secrets = [s for version in driver.engine.versions for s in version.spec.secrets]
            said = str(redact(f"{type(error).__name__}: {error}", secrets))
            trouble = f'A worker cannot go on with run "{id}". {mask(said[:2000])}'
            log.warning("%s", trouble)
            if not isinstance(error, StoreError):
                await self._handovers.report(id, trouble)
            if isinstance(error, Stranded):
                return LONGEST_WAIT
            raise
        finally:
            driver.engine.watch_deadline(id, None)  # deadlines are Temporal's to watch
        if run.status not in PAUSED:
            return None
        times = filter(None, [run.wake, *(ask.deadline for ask in run.approvals)])
        return min([LONGEST_WAIT, *(at - time.time() for at in times)])


async def _sweep(temporal: Temporal) -> None:
    """Tell Temporal of what was stored without its knowledge."""
    while True:
        pause = SWEEP_SECONDS
        try:
            began = time.monotonic()
            await temporal.handovers.tidy()
            items = await temporal.handovers.untold()
            # However long the backlog, looking through it takes a small share of the time.
            pause = min(max(pause, 20 * (time.monotonic() - began)), 30)
            if items and await temporal.tell(items[0]):
                await asyncio.gather(*map(temporal.tell, items[1:]))
                pause = SWEEP_SECONDS / 10
        except KingpostError as error:
            log.warning("%s", error)
        await asyncio.sleep(pause * random.uniform(0.5, 1.5))
