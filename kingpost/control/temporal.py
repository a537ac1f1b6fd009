"""Tells Temporal that a run needs work. It is told ids, and never what a run says."""

import logging
from contextlib import suppress
from datetime import timedelta

from temporalio.api.enums.v1 import TaskQueueType
from temporalio.api.taskqueue.v1 import TaskQueue
from temporalio.api.workflowservice.v1 import DescribeNamespaceRequest, DescribeTaskQueueRequest
from temporalio.client import Client
from temporalio.common import Priority
from temporalio.envconfig import ClientConfig
from temporalio.service import RPCError

from kingpost.core.errors import Halted
from kingpost.core.jsonish import digest
from kingpost.core.semaphore import PrioritySemaphore
from kingpost.store.cluster.handovers import Handovers, WorkItem

WORKFLOW = "kingpost.run"
WAKE = "wake"

PATIENCE = timedelta(seconds=10)
# How long a worker that froze can sit on a workflow's next move.
TASK_TIMEOUT = timedelta(seconds=6)
_CALLS_AT_ONCE = 16

log = logging.getLogger("kingpost")


class Temporal:
    """One team's task queue on a Temporal server."""

    def __init__(self, client: Client, queue: str, handovers: Handovers) -> None:
        self.client, self.queue, self.handovers = client, queue, handovers
        self._calls = PrioritySemaphore(_CALLS_AT_ONCE)
        self._failing = False

    @classmethod
    async def connect(cls, address: str, handovers: Handovers) -> "Temporal":
        """The namespace, TLS and API key come from Temporal's own TEMPORAL_* variables."""
        try:
            settings = ClientConfig.load_client_connect_config()
            settings["target_host"] = address
            client = await Client.connect(**settings)
            known = DescribeNamespaceRequest(namespace=client.namespace)
            await client.workflow_service.describe_namespace(known, retry=True, timeout=PATIENCE)
        except (RuntimeError, ValueError, RPCError) as error:
            cause = f" ({error.message.rstrip('.')})" if isinstance(error, RPCError) else ""
            raise Halted(
                f"Cannot use Temporal at {address}{cause}. Check the address, that the server "
                "is up, and any TEMPORAL_* variables."
            ) from error
        return cls(client, await handovers.queue(), handovers)

    def workflow_id(self, run: str) -> str:
        return f"{self.queue}/{run if len(run.encode()) <= 200 else digest(run)}"

    async def tell(self, item: WorkItem) -> bool:
        """Start the run's workflow, or wake it. If that fails, a worker tells Temporal later."""
        # Temporal has five levels, and the first is for runs that have begun.
        level = 2 if item.priority > 0 else 3 if item.priority == 0 else 4
        try:
            async with self._calls.slot(item.priority):
                await self.client.start_workflow(
                    WORKFLOW,
                    item.run,
                    id=self.workflow_id(item.run),
                    task_queue=self.queue,
                    start_signal=WAKE,
                    task_timeout=TASK_TIMEOUT,
                    priority=Priority(priority_key=level),
                    rpc_timeout=PATIENCE,
                )
        except RPCError as error:
            if not self._failing:
                log.warning(
                    "Temporal does not answer (%s). Runs are kept, and go on once it does.",
                    error.status.name,
                )
            self._failing = True
            return False
        self._failing = False
        self.handovers.told(item)
        return True

    async def dismiss(self, run: str) -> None:
        """Let the workflow of a run that has ended close now, if it has one."""
        with suppress(RPCError):
            handle = self.client.get_workflow_handle(self.workflow_id(run))
            await handle.signal(WAKE, rpc_timeout=PATIENCE)

    async def lacks_workers(self) -> bool:
        request = DescribeTaskQueueRequest(
            namespace=self.client.namespace,
            task_queue=TaskQueue(name=self.queue),
            task_queue_type=TaskQueueType.TASK_QUEUE_TYPE_WORKFLOW,
        )
        with suppress(RPCError):
            found = await self.client.workflow_service.describe_task_queue(
                request, timeout=PATIENCE
            )
            return not found.pollers
        return False
