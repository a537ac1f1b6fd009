"""Starts a team's scheduled runs. Every process may try: a run's id lets only one succeed."""

import logging
import math
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial

from kingpost.checks import mask, redact
from kingpost.control.driver import Driver
from kingpost.core.errors import KingpostError, NotFound
from kingpost.core.run import Status
from kingpost.core.schedule import Schedule
from kingpost.store import schedules as stored

log = logging.getLogger("kingpost")


@dataclass(frozen=True, slots=True)
class Scheduled:
    """A schedule as it stands: when it is `next` due, and its latest run, if it has had one."""

    name: str
    cron: str
    timezone: str
    next: float | None
    failing: bool
    """This process cannot start its run, and has logged why."""
    last_run: str | None = None
    last_status: Status | None = None
    last_started: float | None = None


class Scheduler:
    def __init__(self, driver: Driver, schedules: Sequence[Schedule]) -> None:
        if not all(isinstance(schedule, Schedule) for schedule in schedules):
            raise KingpostError("schedules= takes a list of Schedule objects.")
        schedules = [schedule.among(schedules) for schedule in schedules]
        for name, count in Counter(schedule.name for schedule in schedules).items():
            if count > 1:
                raise KingpostError(f'Two schedules are called "{name}". Give each its own name=.')
        self.schedules, self._driver = schedules, driver
        self._team, self._database = driver.services.spec.name, driver.store.database
        self._next: dict[str, float] = {}
        self._failing: set[str] = set()

    async def tick(self) -> None:
        """Start what is due. Between due times it reads nothing. A schedule that fails holds up
        no other, and is tried again at the next call."""
        for schedule in self.schedules:
            if self._next.get(schedule.name, 0) <= (now := time.time()):
                with suppress(Exception):
                    await self.start_due(schedule, now)

    async def start_due(self, schedule: Schedule, now: float) -> None:
        """Start a schedule's runs up to `now`. An error is logged once, and raised."""
        try:
            await self._start_due(schedule, now)
        except Exception as error:
            if schedule.name not in self._failing:
                said = mask(redact(repr(error), self._driver.services.spec.secrets))
                log.warning('The schedule "%s" cannot start its run: %s', schedule.name, said)
            self._failing.add(schedule.name)
            raise
        self._failing.discard(schedule.name)
        self._next[schedule.name] = next(schedule.after(now), math.inf)

    async def standing(self) -> list[Scheduled]:
        last = await self._database.read(partial(stored.last_runs, team=self._team))
        return [
            Scheduled(
                s.name,
                s.cron,
                s.zone.key,
                next(s.after(time.time()), None),
                s.name in self._failing,
                *last.get(s.key, ())[1:],
            )
            for s in self.schedules
        ]

    async def _start_due(self, schedule: Schedule, now: float) -> None:
        write, this = self._database.write, (self._team, schedule.key)
        checked = await write(lambda conn: stored.checked(conn, *this, now))
        times, first = schedule.to_run(checked, now), next(schedule.after(checked), math.inf)
        if first <= now and first not in times:
            since = datetime.fromtimestamp(first, schedule.zone).isoformat()
            log.warning('The schedule "%s" skips times missed since %s.', schedule.name, since)
            if not times:
                await write(lambda conn: stored.advance(conn, *this, checked=now))
        for due in times:
            task = schedule.task(due, self._team)
            try:  # Another process may have stored it, and under other code with another input.
                await self._driver.store.runs.record(str(task.id))
            except NotFound:
                await self._driver.submit(task)
            # After the run is stored, so that a crash in between loses nothing.
            await write(
                partial(stored.advance, team=this[0], key=this[1], checked=due, run=task.id)
            )
