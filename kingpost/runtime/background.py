"""Work that goes on beside the callers: a team's hooks, and runs that nobody waits for."""

import asyncio
import logging
from collections.abc import Coroutine, Sequence
from contextvars import Context
from typing import Any

from kingpost.checks import redact

CONTINUING = "Continuing a run"
"""Names work that is stored, and so can be cancelled when the team closes."""
_CLOSING_SECONDS = 10.0

log = logging.getLogger("kingpost")


class Background:
    def __init__(self, secrets: Sequence[str]) -> None:
        self._secrets = secrets
        self.tasks: set[asyncio.Task[Any]] = set()

    def spawn(self, work: Coroutine[Any, Any, Any], what: str) -> asyncio.Task[Any]:
        """Run something outside any graph, and log it if it fails."""

        def done(task: asyncio.Task[Any]) -> None:
            self.tasks.discard(task)
            if not task.cancelled() and (error := task.exception()):
                log.warning("%s failed: %s", what, redact(repr(error), self._secrets))

        task = asyncio.create_task(work, name=what, context=Context())
        self.tasks.add(task)
        task.add_done_callback(done)
        return task

    def named(self, what: str) -> set[asyncio.Task[Any]]:
        return {task for task in self._here() if task.get_name() == what}

    async def stop(self) -> None:
        """End all that is on this event loop, after giving hooks time to finish."""
        tasks = self._here()
        if hooks := tasks - self.named(CONTINUING):
            await asyncio.wait(hooks, timeout=_CLOSING_SECONDS)
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def _here(self) -> set[asyncio.Task[Any]]:
        loop = asyncio.get_running_loop()
        return {task for task in self.tasks.copy() if task.get_loop() is loop}
