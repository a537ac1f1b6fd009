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
from kingpost.cluster.workflow import LONGEST_WAIT, PROCEED, RunWorkflow
from kingpost.control.driver import Driver
from kingpost.control.remote import RemoteDriver
from kingpost.control.temporal import Temporal
from kingpost.core.errors import KingpostError, NotFound, StoreError
from kingpost.team import Team

BEAT_SECONDS = 2.0
LOOK_SECONDS = 0.5
SWEEP_SECONDS = 2.0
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
    remote = team.versions[team.version].driver
    if not isinstance(remote, RemoteDriver):
        raise KingpostError("A worker needs Temporal's address: give --temporal HOST:PORT.")
    if not 1 <= slots <= MOST_SLOTS:
        raise KingpostError(f"A worker has from 1 to {MOST_SLOTS:,} slots, not {slots}.")
    if not 0 <= drain <= LONGEST_DRAIN:
        raise KingpostError(f"A drain is from 0 to {LONGEST_DRAIN:,} seconds, not {drain:g}.")
    temporal = await remote.temporal()
    shift = _Shift(team, temporal, slots)
    # Before any run is taken, since this can block the loop and with it the heartbeats.
    await team.services.ready()
    worker = Worker(
        temporal.client,
        task_queue=temporal.queue,
        workflows=[RunWorkflow],
        activities=[shift.proceed],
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
        chores = asyncio.create_task(_sweep(temporal)), asyncio.create_task(shift.pick_up())
        on_ready()
        try:
            await stop.wait()
        finally:
            for chore in chores:
                chore.cancel()
            asyncio.get_running_loop().call_later(drain, shift.end)
    if shift.visits:
        await asyncio.wait(shift.visits)


class _Shift:
    def __init__(self, team: Team, temporal: Temporal, slots: int) -> None:
        self.visits: set[asyncio.Task[float | None]] = set()
        self._team, self._slots = team, slots
        self._usual, self._spare = (
            {version: Driver(each.services, slots, 0) for version, each in team.versions.items()}
            for _ in range(2)
        )
        for version, driver in self._usual.items():
            self._spare[version].graph = driver.graph
        self._handovers = temporal.handovers
        self._over = False

    def end(self) -> None:
        self._over = True
        for visit in self.visits:
            visit.cancel()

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
            taken = {id: visit for id, visit in taken.items() if not visit.done()}
            # Seen twice, since after an outage every lease has run out until its next beat.
            for id in list((dropped & before) - taken.keys())[: self._slots - len(taken)]:
                taken[id] = self._begin(self._spare, id)
            before = dropped

    @activity.defn(name=PROCEED)
    async def proceed(self, id: str) -> float | None:
        if self._over:
            return 0
        visit = self._begin(self._usual, id)
        while not visit.done():
            activity.heartbeat()
            # Temporal also cancels when it has merely missed some heartbeats. Stopping then would
            # leave a write in doubt, so the lease alone says whether this process may go on.
            with suppress(asyncio.CancelledError):
                await asyncio.wait([visit], timeout=BEAT_SECONDS)
        if visit.cancelled():
            return 0
        if (error := visit.exception()) is not None:
            # Only its kind, since the message may quote a customer. It has been logged, and
            # Temporal's library logs a traceback for each failure that is not called benign.
            raise ApplicationError(type(error).__name__, category=ApplicationErrorCategory.BENIGN)
        return visit.result()

    def _begin(self, drivers: dict[str, Driver], id: str) -> asyncio.Task[float | None]:
        def done(visit: asyncio.Task[float | None]) -> None:
            self.visits.discard(visit)
            if not visit.cancelled():
                visit.exception()  # it was logged, masked, and must not be logged whole

        visit = asyncio.create_task(self._visit(drivers, id))
        self.visits.add(visit)
        visit.add_done_callback(done)
        return visit

    async def _visit(self, drivers: dict[str, Driver], id: str) -> float | None:
        driver = drivers[self._team.version]
        try:
            driver = drivers[(await self._team.owner(id)).version]
            run = await driver.proceed(id)
        except NotFound:
            return None
        except Exception as error:
            said = str(redact(f"{type(error).__name__}: {error}", driver.services.spec.secrets))
            trouble = f'A worker cannot go on with run "{id}". {mask(said[:2000])}'
            log.warning("%s", trouble)
            if not isinstance(error, StoreError):
                await self._handovers.report(id, trouble)
            raise
        finally:
            driver.stop_timers()  # deadlines are Temporal's to watch
        if run.status != "waiting":
            return None
        left = (ask.deadline - time.time() for ask in run.approvals if ask.deadline)
        return min([LONGEST_WAIT, *left])


async def _sweep(temporal: Temporal) -> None:
    """Tell Temporal of what was stored without its knowledge."""
    while True:
        pause = SWEEP_SECONDS
        try:
            began = time.monotonic()
            await temporal.handovers.tidy()
            errands = await temporal.handovers.untold()
            # However long the backlog, looking through it takes a small share of the time.
            pause = min(max(pause, 20 * (time.monotonic() - began)), 30)
            if errands and await temporal.tell(errands[0]):
                await asyncio.gather(*map(temporal.tell, errands[1:]))
                pause = SWEEP_SECONDS / 10
        except KingpostError as error:
            log.warning("%s", error)
        await asyncio.sleep(pause * random.uniform(0.5, 1.5))
