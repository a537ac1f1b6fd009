"""Calls users' functions, the sync ones in threads."""

import asyncio
import contextvars
import inspect
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from typing import Any

from kingpost.core.hosting import ThreadPool
from kingpost.core.semaphore import PrioritySemaphore
from kingpost.core.signals import Diverged, Pause, Stop
from kingpost.tools.clock import WorkClock

AT_ONCE = 256
_OURS = (Pause, Stop, Diverged, KeyboardInterrupt, GeneratorExit)


class Aborted(Exception):
    """A user's function called `sys.exit`, or raised a cancellation that was not its run's."""


class Threads:
    def __init__(self) -> None:
        self._gate = PrioritySemaphore(AT_ONCE)
        # The spare ones serve rules, and stand in for those stuck in a call that timed out.
        self.pool = ThreadPool(4 * AT_ONCE, "kingpost-tool")

    @asynccontextmanager
    async def reserved(self, clock: WorkClock, priority: int) -> AsyncIterator[None]:
        async with AsyncExitStack() as stack:
            with clock.waiting():
                await stack.enter_async_context(self._gate.slot(priority))
            yield

    async def call(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        """Call a user's function: on the loop if it is async, and in a thread if it is not.
        Whatever it raises of its own accord comes out as an `Exception`."""
        try:
            if inspect.iscoroutinefunction(function):
                return await function(*args, **kwargs)
            result = await self._in_thread(partial(function, *args, **kwargs))
            return await result if inspect.isawaitable(result) else result
        except (Exception, *_OURS):
            raise
        except BaseException as error:
            if _is_ours(error):
                raise
            raise Aborted(f"{type(error).__name__}: {error}".removesuffix(": ")) from error

    async def _in_thread(self, function: Callable[[], Any]) -> Any:
        def work() -> Any:
            try:
                return function()
            except StopIteration as error:  # a future cannot carry it, and would never finish
                raise RuntimeError("StopIteration") from error
            finally:
                _release_connections()

        context = contextvars.copy_context()
        return await asyncio.get_running_loop().run_in_executor(self.pool, context.run, work)


def _release_connections() -> None:
    """Django closes a thread's old connections only at the end of a request, which this is not."""
    if (db := sys.modules.get("django.db")) and sys.modules["django.conf"].settings.configured:
        db.close_old_connections()


def _is_ours(error: BaseException) -> bool:
    if isinstance(error, BaseExceptionGroup):
        return error.subgroup(_OURS) is not None
    task = asyncio.current_task()
    return isinstance(error, asyncio.CancelledError) and task is not None and task.cancelling() > 0
