"""A team's schedules on Temporal. Temporal rings; the database says which runs are due."""

import asyncio
import logging
import time
from contextlib import suppress
from datetime import UTC, datetime
from itertools import islice

from temporalio import activity
from temporalio import client as t
from temporalio.api.schedule.v1 import Range, ScheduleSpec, StructuredCalendarSpec
from temporalio.api.workflowservice.v1 import DescribeScheduleRequest, UpdateScheduleRequest
from temporalio.exceptions import ApplicationError, ApplicationErrorCategory
from temporalio.service import RPCError

from kingpost.cluster.workflow import RING, START_DUE
from kingpost.control.scheduling import Scheduler
from kingpost.control.temporal import PATIENCE, TASK_TIMEOUT, Temporal
from kingpost.core.schedule import Schedule
from kingpost.core.task import new_id

TIMES_AHEAD = 12
RENEW_SECONDS, RETRY_SECONDS = 300.0, 5.0
_TRIES_FOR_A_STRANGER = 15
"""During a deploy some workers know a schedule and some do not, so one try proves nothing."""

log = logging.getLogger("kingpost")


class TemporalSchedules:
    """Temporal is given the coming times themselves, and more at each ring. It reads a cron
    expression another way, and skips a time that a change of clocks leaves out."""

    def __init__(self, scheduler: Scheduler, temporal: Temporal) -> None:
        self._scheduler, self._temporal = scheduler, temporal
        self._by_key = {schedule.key: schedule for schedule in scheduler.schedules}

    async def keep_registered(self) -> None:
        """At the start, and now and then in case Temporal has lost them."""
        while self._by_key:
            tries = (self._see_to(schedule, 0) for schedule in self._by_key.values())
            failed = any(await asyncio.gather(*tries, return_exceptions=True))
            await asyncio.sleep(RETRY_SECONDS if failed else RENEW_SECONDS)

    @activity.defn(name=START_DUE)
    async def start_due(self, key: str, rung: float) -> None:
        try:
            if key in self._by_key:
                return await self._see_to(self._by_key[key], rung)
            if activity.info().attempt >= _TRIES_FOR_A_STRANGER:
                with suppress(RPCError):
                    await self._handle(key).delete(rpc_timeout=PATIENCE)
                return None
            problem = "This worker's team has no such schedule."
        except Exception as error:
            problem = type(error).__name__  # only its kind, since the message may quote an input
        raise ApplicationError(problem, category=ApplicationErrorCategory.BENIGN)

    async def _see_to(self, schedule: Schedule, rung: float) -> None:
        # In this order no time falls between the two. Temporal's clock may be ahead of ours.
        if await self._register(schedule):
            await self._scheduler.start_due(schedule, max(time.time(), rung))

    async def _register(self, schedule: Schedule) -> bool:
        """Give Temporal the coming times, and say whether the schedule is not paused there."""
        client, id = self._temporal.client, self._handle(schedule.key).id
        ring = t.ScheduleActionStartWorkflow(
            RING, schedule.key, id=id, task_queue=self._temporal.queue, task_timeout=TASK_TIMEOUT
        )
        policy = t.SchedulePolicy(overlap=t.ScheduleOverlapPolicy.BUFFER_ONE)
        state = t.ScheduleState(note=f"{schedule.name}: {schedule.cron} in {schedule.zone.key}")
        try:
            with suppress(t.ScheduleAlreadyRunningError):
                new = t.Schedule(ring, t.ScheduleSpec(), policy, state)
                await client.create_schedule(id, new, rpc_timeout=PATIENCE)
            return await self._renew(schedule, id)
        except RPCError as error:
            log.warning(
                'Temporal did not take the schedule "%s" (%s).', schedule.name, error.status.name
            )
            raise

    async def _renew(self, schedule: Schedule, id: str) -> bool:
        """The client's own `update` sends no conflict token, so it could undo a person's pause."""
        client = self._temporal.client
        service, namespace = client.workflow_service, client.namespace
        asked = DescribeScheduleRequest(namespace=namespace, schedule_id=id)
        found = await service.describe_schedule(asked, retry=True, timeout=PATIENCE)
        times = islice(schedule.after(time.time()), TIMES_AHEAD)
        found.schedule.spec.CopyFrom(ScheduleSpec(structured_calendar=map(_calendar, times)))
        update = UpdateScheduleRequest(
            namespace=namespace,
            schedule_id=id,
            schedule=found.schedule,
            conflict_token=found.conflict_token,
            request_id=new_id(),
        )
        await service.update_schedule(update, retry=True, timeout=PATIENCE)
        return not found.schedule.state.paused

    def _handle(self, key: str) -> t.ScheduleHandle:
        return self._temporal.client.get_schedule_handle(f"{self._temporal.queue}-schedule-{key}")


def _calendar(due: float) -> StructuredCalendarSpec:
    at = datetime.fromtimestamp(due, UTC)
    return StructuredCalendarSpec(
        second=[Range(start=at.second)],
        minute=[Range(start=at.minute)],
        hour=[Range(start=at.hour)],
        day_of_month=[Range(start=at.day)],
        month=[Range(start=at.month)],
        year=[Range(start=at.year)],
        day_of_week=[Range(start=0, end=6)],
    )
