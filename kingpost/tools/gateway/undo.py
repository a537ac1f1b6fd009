"""Undoes a run's writes, the latest first. Only a person has an undo tried again."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable
from dataclasses import replace

from kingpost.core.events import Intent, Undo
from kingpost.core.jsonish import plain
from kingpost.core.recording import Recording, Write
from kingpost.core.run import show_call
from kingpost.core.tool import IN_WORKER, Tool
from kingpost.store import keys
from kingpost.tools.gateway.call import Call
from kingpost.tools.gateway.doubt import stored_call
from kingpost.tools.gateway.faults import fault_of, text_of
from kingpost.tools.gateway.traffic import watching
from kingpost.tools.scope import Scope

_UNKNOWN = "Before you undo the run again, see whether it took effect."


async def undo_all(
    recording: Recording,
    scope_for: Callable[[Write], Scope | None],
    recover: Callable[[Intent], Awaitable[None]],
    children_since: Callable[[float], Awaitable[list[str]]],
) -> str:
    """Undo what can be undone, and say what was and what was not. `recover` brings back a call's
    secret arguments, and `children_since` undoes the child runs that wrote after a time."""
    if any(not write.simulated for write in recording.doubts) or recording.children.doubts:
        return "Nothing was undone, since a write is in doubt."
    undone, failed, standing, children = 0, [], [], []
    for write in reversed([w for w in recording.writes.values() if w.status == "ok"]):
        children += await children_since(write.intent.time)
        scope = scope_for(write)
        tool = scope.worker.toolbox.get(write.tool) if scope else None
        shown = show_call(write.tool, write.args)[:300]
        if scope and tool and tool.undo and not write.undone:
            if not (write.simulated or stored_call(scope, write)):
                await recover(write.intent)
            await _undo(scope, tool, write)
        if write.undone:
            undone += 1
        elif write.undo:
            failed.append(f"The undo of {shown} failed: {write.undo.error}")
        else:
            standing.append(f"{shown} has no undo, and stands.")
    problems = failed + standing + children + await children_since(-1)
    more = [f"({len(problems) - 10} more are left out.)"] if len(problems) > 10 else []
    done = [f"{undone} {'write was' if undone == 1 else 'writes were'} undone."] if undone else []
    return " ".join([*done, *problems[:10], *more])


async def _undo(scope: Scope, tool: Tool, write: Write) -> None:
    assert tool.undo is not None
    last, request = write.undo, scope.recording.undo_request
    asked_again = last and request and last.seq < request.seq and not request.unattended
    if last and last.status == "error" and not asked_again:
        return
    # Only an undo that is handed a key can be told from its own repeat.
    keyed = tool.idempotent and "ctx" in inspect.signature(tool.undo).parameters
    event, error = Undo(write=write.key, tool=tool.name, args=write.args, status="open"), ""
    if last and not (asked_again or keyed):
        error = f"The process stopped during it. {_UNKNOWN}"
    elif not (write.simulated or (asked_again and request and request.by_hand)):
        scope.note(event)
        await scope.journal.flush()
        scope.journal.reach("before_undo")
        call, sent, inside = None, list[str](), IN_WORKER.set(False)
        try:
            async with asyncio.timeout(tool.timeout):
                call, key = Call.of(tool, write.intent), f"{write.key}-undo"
                result = plain(write.outcome and write.outcome.whole.result)
                with watching(sent):
                    await call.hook(scope, tool.undo, "tool", key=key, result=result)
        except Exception as failure:
            sure = keyed or fault_of(tool, failure, sent).harmless
            error = f"{type(failure).__name__}: {text_of(failure)} {'' if sure else _UNKNOWN}"
            error = call.scrub(scope, error) if call else error
        finally:
            IN_WORKER.reset(inside)
        scope.journal.reach("after_undo")
    if error:
        scope.note(replace(event, status="error", error=error.strip()))
    else:
        scope.note(replace(event, status="ok"), *[keys.release(write.key)] * (not write.simulated))
    await scope.journal.flush()
