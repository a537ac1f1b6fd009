"""The stage that really calls a tool's function."""

import asyncio
import random
from collections.abc import AsyncIterator
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from typing import Any

from kingpost.core.attachments import take_out
from kingpost.core.errors import Halted, KingpostError, ToolError
from kingpost.core.jsonish import dumps, shallow
from kingpost.core.lazy_values import Reader, TooLarge, is_lazy
from kingpost.core.tool import Tool
from kingpost.store import attachments
from kingpost.tools.gateway.call import Call
from kingpost.tools.gateway.faults import Fault, fault_of, text_of
from kingpost.tools.gateway.traffic import watching
from kingpost.tools.scope import Scope

MAX_RESULT = 32_000_000
"""Characters of JSON."""
_TOO_LARGE = "The result has over {:,} characters. Ask for less."


class NeverBegun(asyncio.CancelledError):
    """The run stopped before a write's function was called."""


async def invoke(scope: Scope, call: Call, key: str) -> Any:
    """The function's result as plain JSON, or a `Fault`."""
    tool, begun, returned = call.tool, False, False
    sent: list[str] = []

    async def make() -> Any:
        nonlocal begun, returned
        if tool.writes and (scope.abandoned or scope.journal.lease.cancelled):
            raise asyncio.CancelledError
        given = call.values(scope)
        if tool.takes_context:
            given["ctx"] = scope.context.lent_to("tool", key)
        begun = True
        sent.clear()
        async with asyncio.timeout(tool.timeout):
            with watching(sent) if tool.writes else nullcontext():
                result = await scope.run(tool.function, **given)
            returned = True
            return await _read_out(scope, tool, result)

    try:
        if tool.endpoint is None:
            return storable(await make(), tool.writes, scope)
        retry = "throttled" if tool.idempotent or not tool.writes else False
        limited = tool.endpoint.call(make, waiting=scope.clock.waiting, retry=retry)
        return storable(await limited, tool.writes, scope)
    except asyncio.CancelledError:
        if tool.writes and not begun:
            raise NeverBegun from None
        raise
    except Exception as error:
        if isinstance(error, Halted) and not tool.writes:
            raise
        if not begun:
            return Fault(text_of(error), text_of(error))
        fault = fault_of(tool, error, sent)
        fault = replace(
            fault, error=call.scrub(scope, fault.error), shown=call.scrub(scope, fault.shown)
        )
        # A failure while a write's result is read says nothing of what the write had done by then.
        return replace(fault, harmless=False, passing=True) if returned and tool.writes else fault


async def _read_out(scope: Scope, tool: Tool, result: Any) -> Any:
    """A result with its iterators read. They may be doing the tool's work, or never end."""
    reader = Reader(tool.timeout, MAX_RESULT)
    try:
        if isinstance(result, AsyncIterator):
            result = [reader.count(item) async for item in result]
        return await scope.run(reader.read, result) if is_lazy(result) else result
    except RecursionError:
        return result  # `storable` says why
    except TooLarge:
        raise (RuntimeError if tool.writes else ToolError)(_TOO_LARGE.format(MAX_RESULT)) from None


def storable(result: Any, written: bool, scope: Scope | None = None) -> Any:
    """A result as plain JSON. A write has happened whatever it returns, so it is never refused.
    With a `scope`, its images and files are stored for that run, and labels take their place."""
    try:
        text = dumps(result)
        if scope is not None:
            text, files = take_out(text)
            if files:
                journal = scope.journal
                job = partial(attachments.keep, run=journal.record.id, files=files)
                journal.store.database.defer(job, lease=journal.lease)
        if len(text) > MAX_RESULT:
            raise KingpostError(_TOO_LARGE.format(MAX_RESULT))
        return shallow(text)
    except KingpostError as error:
        if written:
            return ascii(result)[:2000]
        raise ToolError(str(error)) from None


async def back_off(scope: Scope, tries: int) -> None:
    """Sleep before another try, unless the run is a replay."""
    if not scope.mode.offline:
        with scope.clock.waiting():
            await asyncio.sleep(min(0.1 * 2**tries, 5) * random.uniform(0.5, 1))
