"""Reads: answered from the step's cache when fresh, and tried again after a passing fault."""

import time
from typing import Any

from kingpost.core.recording import Json
from kingpost.tools.invoking import Fault, back_off, invoke
from kingpost.tools.scope import Call, Scope
from kingpost.tools.simulating import pretend


async def read(scope: Scope, call: Call) -> Json:
    """The outcome of a read, not yet journalled."""
    tool, content, changes = call.tool, call.key.partition(".")[0], scope.recording.changes
    until, as_of, result = scope.cache.get(content, (0.0, -1, None))
    if as_of == changes and time.monotonic() < until:
        return {"status": "ok", "result": result, "cached": True}
    started = time.monotonic()
    for tries in range(tool.retries + 1):
        if tries:
            await back_off(scope, tries)
        result = await _once(scope, call)
        if not isinstance(result, Fault) or result.status == "refused":
            break
    took = {"seconds": time.monotonic() - started, "retries": tries}
    if isinstance(result, Fault):
        return {"status": "error", "error": result.error, "shown": result.shown, **took}
    scope.cache[content] = (time.monotonic() + tool.cache, changes, result)
    return {"status": "ok", "result": result, **took}


async def _once(scope: Scope, call: Call) -> Any:
    simulation, name = scope.site.simulation, call.tool.name
    if simulation and (name in simulation.faults or name in simulation.results):
        return await pretend(scope, call)
    return await invoke(scope, call.tool, call.values, call.key)
