"""The stage that really calls a tool's function, and tells what its failure means."""

import asyncio
import random
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, Literal

from kingpost.core.errors import Halted, KingpostError, ToolError
from kingpost.core.jsonish import dumps, shallow
from kingpost.core.tool import Tool
from kingpost.models.failures import status_of
from kingpost.tools.scope import Scope

MAX_RESULT = 32_000_000
"""Characters of JSON."""

_IN_TRANSIT = re.compile(
    "Timeout|Connect|Transport|Network|Protocol|Payload|Incomplete|Operational"
)


@dataclass(frozen=True, slots=True)
class Fault:
    """ "refused": the tool says that it changed nothing. "unknown": the answer never came.
    "error": anything else."""

    status: Literal["refused", "unknown", "error"]
    error: str
    shown: str
    """What a model is told, which leaves out the text of an unforeseen exception."""


class NeverBegun(asyncio.CancelledError):
    """The run stopped while the call was waiting for its turn at its endpoint."""


async def invoke(scope: Scope, tool: Tool, values: dict[str, Any], key: str) -> Any:
    """The function's result as plain JSON, or a `Fault`."""
    given = {**values, "ctx": scope.context.keyed(key)} if tool.takes_context else values

    begun = False

    async def call() -> Any:
        nonlocal begun
        begun = True
        async with asyncio.timeout(tool.timeout):
            return await scope.run(tool.function, **given)

    async def admitted() -> Any:
        if tool.writes and (scope.abandoned or scope.journal.lease.cancelled):
            raise asyncio.CancelledError
        return await call()

    try:
        if tool.endpoint is None:
            return storable(await call(), tool.writes)
        retry = "throttled" if tool.idempotent or not tool.writes else False
        limited = tool.endpoint.call(admitted, waiting=scope.clock.waiting, retry=retry)
        return storable(await limited, tool.writes)
    except asyncio.CancelledError:
        if tool.writes and not begun:
            raise NeverBegun from None
        raise
    except Exception as error:
        if isinstance(error, Halted) and not tool.writes:
            raise
        if not begun:
            error = ToolError(text_of(error))  # its endpoint would not let it start
        return fault_of(tool, error)


def storable(result: Any, written: bool) -> Any:
    """A result as plain JSON. A write has happened whatever it returns, so it is never refused."""
    try:
        text = dumps(result)
        if len(text) > MAX_RESULT:
            raise KingpostError(f"The result has over {MAX_RESULT:,} characters. Ask for less.")
        return shallow(text)
    except KingpostError as error:
        if written:
            return ascii(result)[:2000]
        raise ToolError(str(error)) from None


def fault_of(tool: Tool, error: Exception) -> Fault:
    if isinstance(error, ToolError):
        return Fault("refused", text_of(error), text_of(error))
    if isinstance(error, TimeoutError):
        late = f"{tool.name} timed out" + (
            f": {error}" if str(error) else f" after {tool.timeout:g} s."
        )
        return Fault("unknown", late, f"{tool.name} timed out.")
    shown = f"{tool.name} raised {type(error).__name__}"
    status: Literal["unknown", "error"] = "unknown" if _lost_in_transit(error) else "error"
    return Fault(status, f"{shown}: {text_of(error)}", f"{shown}.")


def text_of(error: BaseException) -> str:
    """An exception's message, bounded and fit to store."""
    return str(error)[:2000].encode(errors="replace").decode()


def _lost_in_transit(error: BaseException | None) -> bool:
    for _ in range(10):
        if error is None:
            break
        if isinstance(error, BaseExceptionGroup):
            return any(map(_lost_in_transit, error.exceptions))
        if (status := status_of(error)) is not None:
            return status >= 500 or status == 408
        names = " ".join(kind.__name__ for kind in type(error).__mro__)
        if isinstance(error, OSError | EOFError | Halted) or _IN_TRANSIT.search(names):
            return True
        error = error.__cause__ or error.__context__
    return False


async def back_off(scope: Scope, tries: int) -> None:
    """Sleep before another try, unless the run is a replay."""
    if not scope.site.replaying:
        with scope.clock.waiting():
            await asyncio.sleep(min(0.1 * 2**tries, 5) * random.uniform(0.5, 1))


async def objection(check: Callable[..., Any], ask: Awaitable[Any]) -> str:
    """What a user's validator has against a value: it returns False or text, or raises."""
    name = getattr(check, "__name__", "<lambda>")
    failed = "A check failed." if name == "<lambda>" else f'The check "{name}" failed.'
    try:
        found = await ask
    except Halted:
        raise
    except Exception as error:
        return text_of(error) or failed
    return found if isinstance(found, str) else failed if found is False else ""
