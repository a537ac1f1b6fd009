"""Settles a write whose outcome is unknown: by its key, by its check, or by a person."""

import asyncio
from contextlib import suppress
from typing import Any

from kingpost.core.exact_values import Unavailable
from kingpost.core.jsonish import digest
from kingpost.core.recording import Write
from kingpost.tools.gateway.ask import decision
from kingpost.tools.gateway.call import Call
from kingpost.tools.gateway.faults import Fault
from kingpost.tools.gateway.invoke import back_off, invoke, storable
from kingpost.tools.gateway.outcome import conclude
from kingpost.tools.scope import Scope


async def settle_all(scope: Scope, *, last: bool) -> None:
    """Settle what this step left open. Until then it is not run, retried or rerouted. Unless this
    is the `last` chance, a write with a secret argument waits for the worker to give that again."""
    for write in [*scope.track.writes.values(), *scope.inherited]:
        if write.status != "open":
            continue
        if last or _subject(write) in scope.recording.asks or stored_call(scope, write):
            async with scope.site.lock(write.tool + write.intent.identity):
                await settle(scope, write)


async def settle(
    scope: Scope, write: Write, live: Call | None = None, fault: Fault | None = None
) -> None:
    """Find the outcome of a call that ended in `fault`, or in a crash. It may raise `Pause`."""
    if write.status != "open":
        return
    journal, subject = scope.journal, _subject(write)
    if write.simulated:
        return await conclude(journal, write, "absent")
    if live and write.intent.identity not in ("", live.arguments.identity):
        live = None  # a key is never sent again with other values
    call = None if subject in scope.recording.asks else stored_call(scope, write) or live
    if call and (proof := await _prove(scope, call, write)):
        return await conclude(journal, write, "ok", **proof)
    cause = fault or write.outcome
    said = cause.error if cause else "The process stopped during the call."
    reason = f"{said} Nobody knows whether it took effect. Its key is {write.key}."
    tool = scope.worker.toolbox.get(write.tool)
    about = {"tool": write.tool, "args": write.args, "group": tool and tool.group}
    # It never expires, since that would settle it by a guess.
    ask = await decision(scope, subject, "doubt", reason, None, None, **about)
    if ask.value is False:
        await conclude(journal, write, "absent", settled=ask.by)
    else:
        result = write.intent.whole.args if ask.value is True else ask.value
        await conclude(journal, write, "ok", result=result, settled=ask.by)


def _subject(write: Write) -> str:
    return digest("doubt", write.key, write.intent.seq)


def stored_call(scope: Scope, write: Write) -> Call | None:
    """A write's call, if this process has all its values."""
    with suppress(Unavailable, KeyError):
        call = Call.of(scope.worker.toolbox[write.tool], write.intent)
        call.values(scope)
        return call
    return None


async def _prove(scope: Scope, call: Call, write: Write) -> dict[str, Any] | None:
    """Proof that the write has happened. A failure, or "not found", proves nothing."""
    tool, key = call.tool, write.key
    since = (deploy for deploy in scope.recording.deploys if deploy.seq > write.intent.seq)
    keyed = tool.idempotent and not any(tool.name in deploy.newly_idempotent for deploy in since)
    for tries in range(max(tool.retries, 1) if keyed else 0):
        await back_off(scope, tries)
        await scope.journal.flush()
        if not isinstance(result := await invoke(scope, call, key), Fault):
            return {"result": result, "settled": "key"}
    if tool.check is None:
        return None
    try:
        async with asyncio.timeout(tool.timeout):
            found = await call.hook(scope, tool.check, "tool", key=key)
    except Exception:
        return None
    return {"result": storable(found, written=True), "settled": "check"} if found else None
