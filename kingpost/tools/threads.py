"""The threads in which users' sync functions run."""

import asyncio
import contextvars
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any

from kingpost.core.semaphore import PrioritySemaphore
from kingpost.tools.clock import WorkClock

AT_ONCE = 256


class Threads:
    def __init__(self) -> None:
        self._gate = PrioritySemaphore(AT_ONCE)
        # The spare ones serve rules, and stand in for those stuck in a call that timed out.
        self._pool = ThreadPoolExecutor(4 * AT_ONCE, "kingpost-tool")

    @asynccontextmanager
    async def reserved(self, clock: WorkClock, priority: int) -> AsyncIterator[None]:
        async with AsyncExitStack() as stack:
            with clock.waiting():
                await stack.enter_async_context(self._gate.slot(priority))
            yield

    async def run(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        def work() -> Any:
            try:
                return function(*args, **kwargs)
            except StopIteration as error:  # a future cannot carry it, and would never finish
                raise RuntimeError("StopIteration") from error

        context = contextvars.copy_context()
        return await asyncio.get_running_loop().run_in_executor(self._pool, context.run, work)
