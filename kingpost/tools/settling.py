"""Settles a write whose outcome is unknown: by its key, by its check, or by a person."""

import asyncio
from typing import Any

from kingpost.core.jsonish import digest
from kingpost.core.recording import Write
from kingpost.core.tool import Tool
from kingpost.store import keys
from kingpost.tools.approval import decision
from kingpost.tools.invoking import Fault, back_off, invoke, storable
from kingpost.tools.scope import Scope


async def conclude(scope: Scope, write: Write, status: str, **outcome: Any) -> None:
    """Put a write's outcome on disk, and free its business key if it changed nothing."""
    intent = write.intent.data
    about: dict[str, Any] = {
        name: intent[name] for name in ("key", "write", "tool", "args", "edited") if name in intent
    }
    rows = []
    if intent.get("business") and status != "ok":
        rows.append(keys.mark_unsure(write.key) if status == "error" else keys.release(write.key))
    scope.note("outcome", {**about, "status": status, **outcome}, *rows)
    if not write.simulated:
        await scope.journal.flush()


async def settle_all(scope: Scope) -> None:
    """Settle what this step left open. Until then it is not run, retried or rerouted."""
    for write in list(scope.recording.tracks[scope.step].writes.values()):
        if write.status == "open":
            await settle(scope, write)


async def settle(scope: Scope, write: Write, fault: Fault | None = None) -> None:
    """Find the outcome of a call that ended in `fault`, or in a crash. It may raise `Pause`."""
    if write.simulated and fault is None:
        return await conclude(scope, write, "absent")
    tool = scope.worker.toolbox[write.tool]
    subject = digest("doubt", write.key, write.intent.seq)
    if subject not in scope.recording.asks:
        if fault is None or fault.status != "refused":
            unknown = fault is None or fault.status == "unknown"
            if proof := await _prove(scope, tool, write, again=unknown and tool.idempotent):
                return await conclude(scope, write, "ok", **proof)
        if fault is not None and fault.status != "unknown":
            return await conclude(scope, write, fault.status, error=fault.error, shown=fault.shown)
    cause = fault.error if fault else "The process stopped during the call."
    reason = f"{cause} Nobody knows whether it took effect. Its key is {write.key}."
    ask = await decision(scope, subject, "doubt", reason, tool=write.tool, args=write.args)
    if ask.value is False:
        await conclude(scope, write, "absent", settled=ask.by)
    else:
        result = write.args if ask.value is True else ask.value
        await conclude(scope, write, "ok", result=result, settled=ask.by)


async def _prove(scope: Scope, tool: Tool, write: Write, again: bool) -> dict[str, Any] | None:
    """Proof that the write has happened. A failure, or "not found", proves nothing."""
    values = tool.accept(write.args)
    for tries in range(max(tool.retries, 1) if again else 0):
        await back_off(scope, tries)
        await scope.journal.flush()
        result = await invoke(scope, tool, values, write.key)
        if not isinstance(result, Fault):
            return {"result": result, "settled": "key"}
    if tool.check is None:
        return None
    try:
        async with asyncio.timeout(tool.timeout):
            found = await scope.hook(tool.check, values, write.key)
    except Exception:
        return None
    return {"result": storable(found, written=True), "settled": "check"} if found else None
