"""Catches a call of `ctx` that a worker's code has written down and not awaited."""

import inspect
from collections.abc import Coroutine
from typing import Any, TypeVar

from kingpost.core.errors import KingpostError

C = TypeVar("C", bound=Coroutine[Any, Any, Any])
_Calls = list[tuple[str, Coroutine[Any, Any, Any]]]


class Unawaited:
    """Those of one entry of a step. Once one is found it stays found, whatever the code catches."""

    __slots__ = ("_calls", "_found", "_waits")

    def __init__(self) -> None:
        self._calls: _Calls = []
        self._waits: _Calls = []
        self._found = ""

    def call(self, text: str, call: C) -> C:
        self._calls.append((text, call))
        return call

    def wait(self, text: str, wait: C) -> C:
        """A sleep, a signal or a question, which is there to hold up what follows it."""
        self._waits.append((text, wait))
        return wait

    def require_waits(self) -> None:
        """Before a write, and in its own task, by when any that was gathered with it has begun."""
        while self._waits:
            text, call = self._waits.pop()
            if inspect.getcoroutinestate(call) == inspect.CORO_CREATED:
                call.close()
                self._found = text
        if self._found:
            raise KingpostError(
                f"{self._found} was never awaited, so the call was not made. Write "
                f"`await {self._found}`, in an `async def`, before the next write. To do other "
                "work meanwhile, use `asyncio.gather` or `asyncio.create_task`."
            )

    def require_all(self) -> None:
        """A step is not done while a call that its code wrote down was never made."""
        self._waits += self._calls
        self.require_waits()
