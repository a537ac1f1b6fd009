"""Reads: answered from the step's cache when fresh, and tried again after a passing fault."""

import time

from kingpost.core.events import Called
from kingpost.tools.gateway.call import Call
from kingpost.tools.gateway.faults import Fault
from kingpost.tools.gateway.invoke import back_off
from kingpost.tools.gateway.simulate import result_of
from kingpost.tools.scope import Scope


async def cached_read(scope: Scope, call: Call) -> Called:
    """The outcome of a read, not yet journalled."""
    content, changes = call.tool.name + call.arguments.identity, scope.recording.changes
    until, as_of, result = scope.cache.get(content, (0.0, -1, None))
    if as_of == changes and time.monotonic() < until:
        return call.event(Called, status="ok", result=result, cached=True)
    async with scope.turn(call.tool.function):
        outcome = await read(scope, call)
    if outcome.status == "ok":
        scope.cache[content] = (time.monotonic() + call.tool.cache, changes, outcome.result)
    return outcome


async def read(scope: Scope, call: Call) -> Called:
    started = time.monotonic()
    for tries in range(call.tool.retries + 1):
        if tries:
            await back_off(scope, tries)
        result = await result_of(scope, call, call.key)
        if not (isinstance(result, Fault) and result.passing):
            break
    took = {"seconds": time.monotonic() - started, "retries": tries}
    if isinstance(result, Fault):
        return call.event(Called, status="error", error=result.error, shown=result.shown, **took)
    return call.event(Called, status="ok", result=result, **took)
