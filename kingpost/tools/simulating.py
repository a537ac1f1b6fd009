"""What a tool gives in a replay, fork, eval or shadow run, without its function being called."""

from typing import Any

from kingpost.tools.approval import subject_of
from kingpost.tools.invoking import Fault, fault_of, storable
from kingpost.tools.scope import Call, Scope


async def pretend(scope: Scope, call: Call) -> Any:
    """An injected fault, a given result, the recorded one, the tool's own, or an echo."""
    simulation, source, tool = scope.site.simulation, scope.site.source, call.tool
    assert simulation is not None
    if fault := simulation.faults.get(tool.name):
        error = f"{tool.name} {'timed out' if fault == 'timeout' else 'failed'}."
        return None if fault == "empty" else Fault("refused", error, error)
    if tool.name in simulation.results:
        return simulation.results[tool.name]
    recorded = source.writes.get(subject_of(scope, call)) if source else None
    if recorded is not None and recorded.status == "ok":
        return recorded.result
    if tool.simulate is None:
        return call.args
    try:
        return storable(await scope.hook(tool.simulate, call.values), written=True)
    except Exception as error:
        return Fault("refused", fault_of(tool, error).error, fault_of(tool, error).shown)
