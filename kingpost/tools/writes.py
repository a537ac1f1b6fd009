"""Writes: intent on disk, then the call, then the outcome on disk. None is repeated blindly."""

import asyncio
import time
from collections.abc import Iterator
from typing import Any

from kingpost.checks.facts import role
from kingpost.core.errors import Rejected
from kingpost.core.jsonish import digest, dumps
from kingpost.core.recording import Json, Write
from kingpost.core.run import show_call
from kingpost.core.validation import is_number
from kingpost.store import keys
from kingpost.store.leases import LEASE_SECONDS
from kingpost.tools.approval import approve, subject_of
from kingpost.tools.invoking import Fault, NeverBegun, invoke
from kingpost.tools.scope import Call, Scope
from kingpost.tools.settling import conclude, settle
from kingpost.tools.simulating import pretend


async def write(scope: Scope, call: Call, proposed: bool) -> Json:
    """The outcome of a write. It has a "key" if it is journalled already."""
    key = subject_of(scope, call)
    earlier = scope.writing.get(key)
    # A task of its own, so that a worker that times out or gives up cannot leave it in doubt.
    task = scope.writing[key] = asyncio.create_task(_after(earlier, scope, call, proposed))
    return await asyncio.shield(task)


async def _after(
    earlier: asyncio.Task[Json] | None, scope: Scope, call: Call, proposed: bool
) -> Json:
    if earlier is not None:
        await asyncio.gather(earlier, return_exceptions=True)
    if repeat := await _first_result(scope, call):
        return repeat
    made = await approve(scope, call, _concern(scope, call, proposed))
    overrule = ""
    while made is call or not (repeat := await _first_result(scope, made)):
        async with scope.turn(call.tool.function):
            holder = await _intend(scope, made, made is not call, overrule)
            outcome = None if holder else await _perform(scope, made)
        if holder is None:
            return outcome or await _after(None, scope, call, proposed)
        if not holder.unsure or holder.run == overrule:
            raise _taken(made, holder)
        overrule = holder.run
        concern = f'The same write failed in run "{overrule}", which may have done part of it.'
        made = await approve(scope, made, concern, again=overrule)
    return repeat


def _known(scope: Scope, tool: str) -> Iterator[Write]:
    for known in (*scope.recording.tracks[scope.step].writes.values(), *scope.inherited):
        if known.tool == tool:
            yield known


async def _first_result(scope: Scope, call: Call) -> Json | None:
    """What the same write gave before, if it was made before."""
    key = subject_of(scope, call)
    scope.met.add(key)
    inherited = (w for w in scope.inherited if (w.tool, w.args) == (call.tool.name, call.args))
    first = scope.recording.writes.get(key) or next(inherited, None)
    if first is None:
        return None
    if first.status == "open":
        await settle(scope, first)
    if first.status == "ok":
        return {"status": "ok", "result": first.result, "repeat": True, "write": first.key}
    retried = first.intent.seq < scope.recording.retried_at
    if first.status == "error" and not call.tool.idempotent and not retried:
        return {"status": "error", "error": first.error, "repeat": True, "write": first.key}
    return None


def _concern(scope: Scope, call: Call, proposed: bool) -> str:
    """Why this may be a second go at something that was done with other arguments."""
    key = subject_of(scope, call)
    target = _target(call.args) if proposed and not call.tool.repeatable else None
    for other in _known(scope, call.tool.name):
        if other.key == key or other.status in ("refused", "absent"):
            continue
        intent = other.intent
        if other.status == "error":
            concern = "{} failed, and may have done part of its work."
        elif (intent.step, intent.data["attempt"]) != (scope.step, scope.attempt):
            concern = "An earlier attempt already made {}."
        elif other.key not in scope.met:
            concern = "Before it was interrupted, this step already made {}."
        elif target is not None and _target(other.args) == target:
            concern = "The model already made {}, and this differs only in its numbers."
        else:
            continue
        return concern.format(show_call(other.tool, other.args)[:500])
    return ""


def _target(args: Json) -> Json:
    return {name: v for name, v in args.items() if not is_number(v) or role(name) == "id"}


def _taken(call: Call, holder: keys.Holder) -> Rejected:
    shown = show_call(call.tool.name, call.args)[:500]
    return Rejected(f'{shown} was not made: run "{holder.run}" already has its business key.')


async def _intend(scope: Scope, call: Call, edited: bool, overrule: str) -> keys.Holder | None:
    """Sync the intent to disk, unless another write holds the business key."""
    tool, journal, key = call.tool, scope.journal, subject_of(scope, call)
    intent: Json = {"key": call.key, "write": key, "tool": tool.name, "args": call.args}
    intent |= {"edited": True} if edited else {}
    if scope.site.simulation is not None:
        scope.note("intent", {**intent, "simulated": True})
        return None
    business = await scope.hook(tool.key, call.values) if tool.key else None
    if scope.abandoned:
        raise asyncio.CancelledError
    started = time.monotonic()
    if business is None:
        scope.note("intent", intent)
        await journal.flush()
    else:
        name, run = digest(tool.name, _comparable(business)), journal.record.id
        claim = lambda conn: keys.claim(conn, name, run, key, overrule)  # noqa: E731
        data = scope.signed({**intent, "business": True})
        if holder := await journal.note_unless(claim, "intent", scope.step, data):
            return holder
    if time.monotonic() - started > LEASE_SECONDS / 4:
        await journal.flush()  # the process may have been frozen, and replaced
    return None


def _comparable(business: Any) -> str:
    return business if isinstance(business, str) else dumps(business)


async def _perform(scope: Scope, call: Call) -> Json | None:
    """Make the call whose intent is on disk. None means that it is known not to have happened."""
    key = subject_of(scope, call)
    pending, started = scope.recording.writes[key], time.monotonic()
    if scope.journal.lease.cancelled or scope.abandoned:
        await conclude(scope, pending, "absent")
        raise asyncio.CancelledError
    if scope.site.simulation is not None:
        result = await pretend(scope, call)
    else:
        try:
            result = await invoke(scope, call.tool, call.values, key)
        except NeverBegun:
            await conclude(scope, pending, "absent")
            raise asyncio.CancelledError from None
    seconds = time.monotonic() - started
    if not isinstance(result, Fault):
        await conclude(scope, pending, "ok", result=result, seconds=seconds)
    else:
        await settle(scope, pending, result)
    return None if pending.status == "absent" else scope.recording.calls[call.key].data
