"""What a tool gives in a replay, fork, eval or shadow run, without its function being called."""

from dataclasses import replace
from typing import Any

from kingpost.tools.gateway.call import Call
from kingpost.tools.gateway.faults import Fault, fault_of
from kingpost.tools.gateway.invoke import invoke, storable
from kingpost.tools.scope import Scope


async def result_of(scope: Scope, call: Call, key: str) -> Any:
    """An injected fault or a given result. Else a read or a real write is invoked, and any other
    write gives the recorded result, that of the tool's `simulate`, or its own arguments."""
    mode, tool = scope.mode, call.tool
    if fault := mode.fault(tool.name):
        error = f"{tool.name} {'timed out' if fault == 'timeout' else 'failed'}."
        return None if fault == "empty" else Fault(error, error)
    if tool.name in (given := mode.results()):
        return given[tool.name]
    if mode.real or not tool.writes:
        return await invoke(scope, call, key)
    if (recorded := mode.recorded_write(key)) and recorded.status == "ok":
        return recorded.result
    if tool.simulate is None:
        return call.args
    try:
        return storable(await call.hook(scope, tool.simulate), written=True)
    except Exception as error:
        return replace(fault_of(tool, error), harmless=True, passing=False)
