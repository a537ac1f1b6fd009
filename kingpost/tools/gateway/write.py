"""A write's way through the stages. None is repeated blindly, and none is lost."""

import asyncio
import time
from typing import Any

from kingpost.core.events import Called, CallEnded
from kingpost.core.recording import Write
from kingpost.tools.gateway.approval import approved, by_precedent, by_rule
from kingpost.tools.gateway.call import Call
from kingpost.tools.gateway.doubt import settle
from kingpost.tools.gateway.earlier_turns import OtherTurns, other_turns, shown_before
from kingpost.tools.gateway.family import lock_name
from kingpost.tools.gateway.faults import Fault
from kingpost.tools.gateway.intent import by_claim, claims_of, intend
from kingpost.tools.gateway.invoke import NeverBegun, back_off
from kingpost.tools.gateway.outcome import conclude
from kingpost.tools.gateway.repeat import first_write, new_key, second_go, twin_request
from kingpost.tools.gateway.require import require
from kingpost.tools.gateway.simulate import result_of
from kingpost.tools.gateway.sources import check_sources
from kingpost.tools.scope import Scope


async def write(scope: Scope, call: Call) -> CallEnded:
    """The journalled end of a write. It raises if the write is refused or has to wait."""
    while True:
        # Equal calls take turns, so that each sees how the last one ended.
        lock = scope.site.lock(lock_name(scope, call))
        async with lock, scope.turn(call.tool.function):
            others = await other_turns(scope, call)
            reached = await _first_result(scope, call, others) or await _stages(scope, call, others)
        if isinstance(reached, CallEnded):
            return reached
        call = reached


async def _stages(scope: Scope, call: Call, others: OtherTurns) -> CallEnded | Call:
    """A call comes back, to be taken from the top, once it is approved or if it did not happen."""
    key, claims = new_key(scope, call), await claims_of(scope, call)
    if call.subject:
        await require(scope, call)
    elif key in scope.recording.asks:
        return await approved(scope, call, key)
    elif twin := twin_request(scope, call):
        return await approved(scope, call, twin)
    else:
        concern = await check_sources(scope, call)
        await require(scope, call)
        rule = await by_rule(scope, call)
        # Nothing is awaited from here to the intent, so no other step can come between.
        reasons = [rule, concern, by_precedent(scope, call), second_go(scope, call)]
        reasons.append(others.second_go(call) or shown_before(scope, call))
        if any(reasons):
            return await approved(scope, call, key, *reasons, await by_claim(scope, call, claims))
    begun = await intend(scope, call, key, claims)
    if isinstance(begun, str):
        return await approved(scope, call, key, begun)
    await _perform(scope, call, begun)
    return call if begun.status == "absent" or begun.outcome is None else begun.outcome


async def _first_result(scope: Scope, call: Call, others: OtherTurns) -> CallEnded | None:
    """What the same write gave before, if it was made before."""
    while first := others.first_write(scope, call) or first_write(scope, call):
        await settle(scope, first, call)
        if first.status == "ok" and first.outcome:
            result = first.outcome.whole.result
            again = call.event(Called, status="ok", result=result, repeat=True, write=first.key)
            return scope.found(CallEnded, call.key) or scope.note(again)
    return None


async def _perform(scope: Scope, call: Call, write: Write) -> None:
    """Make the call whose intent is on disk."""
    journal, started = scope.journal, time.monotonic()
    # The intent's commit has shown any decision that was made before it, in any process.
    await journal.hear_decisions()
    if scope.recording.overruled.get(call.tool.name) and not call.subject:
        return await conclude(journal, write, "absent")
    try:
        result = await _tries(scope, call, write)
    except NeverBegun:
        await conclude(journal, write, "absent")
        raise asyncio.CancelledError from None
    if not isinstance(result, Fault):
        await conclude(journal, write, "ok", result=result, seconds=time.monotonic() - started)
    elif result.harmless:
        await conclude(journal, write, "refused", error=result.error, shown=result.shown)
    else:
        await settle(scope, write, call, result)


async def _tries(scope: Scope, call: Call, write: Write) -> Any:
    """The call's result or fault. An idempotent one is made again while it is turned away."""
    for tries in range(call.tool.retries + 1 if call.tool.idempotent else 1):
        if tries:
            await back_off(scope, tries)
            await scope.journal.flush()
        scope.journal.reach("before_call")
        result = await result_of(scope, call, write.key)
        scope.journal.reach("after_call")
        if not (isinstance(result, Fault) and result.harmless and result.passing):
            break
    return result
