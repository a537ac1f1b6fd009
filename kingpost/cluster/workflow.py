"""The workflows. A run's knows its id and when to look at it next, and nothing else."""

from contextlib import suppress
from datetime import timedelta

from temporalio import workflow
from temporalio.common import Priority, RetryPolicy
from temporalio.exceptions import ActivityError
from temporalio.exceptions import TimeoutError as TimedOut

from kingpost.control.temporal import WAKE, WORKFLOW

PROCEED, RING, START_DUE = "kingpost.proceed", "kingpost.schedule", "kingpost.start_due"
HEARTBEAT_TIMEOUT = timedelta(seconds=8)
LONGEST_WAIT = 86_400.0
"""Seconds. A run that was ended where Temporal is unknown has its workflow closed by then."""

_LONGEST_VISIT = timedelta(days=365)
_LONGEST_RING = timedelta(seconds=30)
_LONGEST_BACKOFF = 60
_FIRST = Priority(priority_key=1)


@workflow.defn(name=WORKFLOW, sandboxed=False)
class RunWorkflow:
    def __init__(self) -> None:
        self._woken = False

    @workflow.signal(name=WAKE)
    def wake(self) -> None:
        """Something has changed in the database, such as a decision or a signal."""
        self._woken = True

    @workflow.run
    async def run(self, id: str) -> None:
        priority, failures = Priority(), 0
        while not workflow.info().is_continue_as_new_suggested():
            self._woken = False
            try:
                wait = await self._proceed(id, priority)
            except ActivityError as error:
                if workflow.cancellation_reason() is not None:
                    raise
                if isinstance(error.cause, TimedOut):
                    priority = _FIRST
                    continue
                wait, failures = min(2**failures / 2, _LONGEST_BACKOFF), min(failures + 1, 10)
            else:
                priority, failures = _FIRST, 0
            if self._woken:
                continue
            if wait is None:
                return
            if wait > 0:
                with suppress(TimeoutError):
                    await workflow.wait_condition(lambda: self._woken, timeout=wait)
        workflow.continue_as_new(id)

    async def _proceed(self, id: str, priority: Priority) -> float | None:
        """Seconds until the run should be looked at again, or None once it has ended."""
        # Temporal's own retry would put a run whose worker died behind every new one.
        wait: float | None = await workflow.execute_activity(
            PROCEED,
            id,
            start_to_close_timeout=_LONGEST_VISIT,
            heartbeat_timeout=HEARTBEAT_TIMEOUT,
            retry_policy=RetryPolicy(maximum_attempts=1),
            priority=priority,
        )
        return wait


@workflow.defn(name=RING, sandboxed=False)
class RingWorkflow:
    """What a Temporal schedule starts. It has a worker start the runs that are due."""

    @workflow.run
    async def run(self, key: str) -> None:
        await workflow.execute_activity(
            START_DUE,
            args=[key, workflow.now().timestamp()],
            start_to_close_timeout=_LONGEST_RING,
            retry_policy=RetryPolicy(maximum_interval=timedelta(seconds=_LONGEST_BACKOFF)),
            priority=_FIRST,
        )
