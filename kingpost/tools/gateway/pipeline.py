"""Takes a call in, finds it in the journal or has it made, and gives back how it ended."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from kingpost.core.errors import Conflict, Escalate, KingpostError, Rejected, Stranded, ToolError
from kingpost.core.events import Called, CallEnded, Intent, Outcome
from kingpost.core.jsonish import plain
from kingpost.core.signals import Pause, Stop
from kingpost.core.tool import Tool
from kingpost.tools.gateway.approval import approved, by_precedent, by_rule
from kingpost.tools.gateway.ask import refusal
from kingpost.tools.gateway.call import Call
from kingpost.tools.gateway.changed import as_journalled, unfit
from kingpost.tools.gateway.read import cached_read, read
from kingpost.tools.gateway.repeat import first_write, new_key, second_go
from kingpost.tools.gateway.require import RuleBroken, objection, require
from kingpost.tools.gateway.simulate import result_of
from kingpost.tools.gateway.sources import SentBack, add_evidence, check_sources
from kingpost.tools.gateway.validate import accepted, permit, validate
from kingpost.tools.gateway.write import write
from kingpost.tools.rehearsal import Rehearsal, Unrehearsed
from kingpost.tools.replay import Replay
from kingpost.tools.scope import Scope


async def call_tool(
    scope: Scope, wanted: Tool | str, args: Mapping[str, Any], *, proposed: bool = False
) -> CallEnded:
    """Make a call, or read it from the journal. `proposed` says that a model chose it."""
    if scope.paused_on:
        raise Pause  # caught, or on its way through a `finally`: nothing may overtake it
    try:
        call = validate(scope, permit(scope, wanted), args, proposed)
    except KingpostError as error:
        name = getattr(wanted, "name", str(wanted))
        if scope.reentry and (ended := await unfit(scope, scope.reentry, name, args)):
            count_call(scope)
            _meet(scope, ended)
            if ended.status == "ok":
                scope.succeeded.add(name)
                scope.evidence.add_from("tool", ended.result, ended.args)
            return ended
        deploys = scope.recording.deploys if scope.mode.real and not proposed else ()
        if any(name in deploy.altered for deploy in deploys):
            # To fail the run for a deploy's mistake would undo writes that were sound.
            cause = f'the tool "{name}" has changed or gone ({str(error)[:300].rstrip(".")})'
            scope.stranded = Stranded(scope.journal.record.id, cause)
            raise scope.stranded from error
        return refuse(scope, name, args, str(error))
    count_call(scope)
    tool = call.tool
    if scope.reentry and (tool.writes or not tool.local):
        call = await as_journalled(scope, scope.reentry, call)
    if tool.local:
        return await (_team_call if tool.writes else _local)(scope, call)
    if ended := scope.found(CallEnded, call.key) or await _from_source(scope, call):
        _meet(scope, ended)
    elif isinstance(scope.mode, Rehearsal):
        return await _rehearsed(scope, scope.mode, call)
    elif tool.writes:
        # A task of its own, so that a worker that times out or gives up cannot leave it in doubt.
        scope.writing.append(task := asyncio.create_task(_make(scope, call)))
        ended = await asyncio.shield(task)
    else:
        ended = await _make(scope, call)
    if ended.status == "ok" and tool.validate is not None:
        verdict = call.hook(scope, tool.validate, result=plain(ended.whole.result))
        if problem := await objection(tool.validate, verdict):
            made = "was made, but its result" if tool.writes else "gave a result that"
            error_text = f"{tool.name} {made} is wrong: {problem}"
            return replace(ended, status="error", error=error_text, unredacted=None)
    if ended.status == "ok":
        scope.succeeded.add(tool.name)
    add_evidence(scope, call, ended)
    return ended


async def read_for_rule(scope: Scope, wanted: Tool | str, args: Mapping[str, Any]) -> CallEnded:
    """A read that is neither journalled nor cached, since a rule judges by how things are now."""
    tool = wanted if isinstance(wanted, Tool) else permit(scope, wanted)
    if tool.writes or tool.local or tool.approval:
        raise KingpostError(f"A rule may only call reads that need no approval, not {tool.name}.")
    return await read(scope, Call(tool, accepted(scope, tool, args), "rule"))


def refuse(scope: Scope, name: str, args: Any, error: str) -> CallEnded:
    """Journal a call that cannot be made as it was put."""
    count_call(scope)
    tool = scope.worker.toolbox.get(name)
    secret = tool and tool.parameters.codec.takes_secrets  # which only validation would mask
    try:
        args = plain(args) if isinstance(args, Mapping) and not secret else {}
    except KingpostError:
        args = {}
    key, _ = scope.key("invalid", name, args)
    if scope.reentry:
        scope.reentry.meet(key)
    invalid = Called(key=key, tool=name[:100], args=args, status="invalid", error=error)
    return scope.found(CallEnded, key) or scope.note(invalid)


def count_call(scope: Scope) -> None:
    scope.calls_made += 1
    if scope.calls_made > scope.max_calls:
        raise Stop("cap", f"The step reached its budget of {scope.max_calls} tool calls.")


def _meet(scope: Scope, ended: CallEnded) -> None:
    if known := scope.recording.writes.get(ended.write):
        scope.met.add(known.key)
        if ended.status == "ok":
            scope.written.append(known)


async def _make(scope: Scope, call: Call) -> CallEnded:
    if call.tool.writes:
        scope.require_may_write()
    try:
        ended = await (_delegate if call.tool.local else write if call.tool.writes else _read)(
            scope, call
        )
    except SentBack as error:
        about = {"error": str(error), "ungrounded": True, "disputed": error.disputed}
        ended = scope.note(call.event(Called, status="invalid", **about))
    except Rejected as error:
        key = new_key(scope, call)
        call = replace(call, subject=key if key in scope.recording.asks else "")
        # A model may put right what a rule refused, unless a person had approved it.
        mendable = isinstance(error, RuleBroken) and call.proposed and not call.subject
        about = {"error": str(error), "proposal": error.proposal, "expired": error.expired}
        ended = scope.note(
            call.event(Called, status="invalid" if mendable else "rejected", **about)
        )
    _meet(scope, ended)
    return ended


async def _read(scope: Scope, call: Call) -> CallEnded:
    return scope.note(await cached_read(scope, await _allowed(scope, call)))


async def _team_call(scope: Scope, call: Call) -> CallEnded:
    """A team as a tool. Its child run's own gateway makes the writes."""
    if (ended := scope.found(CallEnded, call.key)) is None and isinstance(scope.mode, Rehearsal):
        raise Unrehearsed
    ended = ended or await _make(scope, call)
    if ended.status == "ok":
        scope.succeeded.add(call.tool.name)
    add_evidence(scope, call, ended)
    return ended


async def _delegate(scope: Scope, call: Call) -> CallEnded:
    call = await _allowed(scope, call)
    if scope.mode.fault(call.tool.name) or call.tool.name in scope.mode.results():
        return scope.note(await read(scope, call))  # an eval says how it goes
    try:
        ctx = scope.context.lent_to("tool", call.key)
        result = await call.tool.function(ctx=ctx, **call.values(scope))
    except Stranded:
        raise
    except (ToolError, Escalate, Conflict) as error:
        return scope.note(call.event(Called, status="refused", error=str(error)))
    return scope.note(call.event(Called, status="ok", result=plain(result)))


async def _allowed(scope: Scope, call: Call) -> Call:
    key, reasons = new_key(scope, call), []
    if key not in scope.recording.asks:
        concern = await check_sources(scope, call)
        await require(scope, call)
        reasons = [await by_rule(scope, call), concern, by_precedent(scope, call)]
    if any(reasons) or key in scope.recording.asks:
        call = await approved(scope, call, key, *reasons)
        await require(scope, call)
    return call


async def _local(scope: Scope, call: Call) -> CallEnded:
    try:
        result = await call.tool.function(ctx=scope.context, **call.values(scope))
        ended = call.event(Called, status="ok", result=plain(result))
        scope.succeeded.add(call.tool.name)
    except Rejected as error:
        ended = call.event(Called, status="rejected", error=str(error))
    except ToolError as error:
        ended = call.event(Called, status="refused", error=str(error))
    return scope.found(CallEnded, call.key) or scope.note(ended)


async def _rehearsed(scope: Scope, mode: Rehearsal, call: Call) -> CallEnded:
    """How a call that is not in the journal may end, if whoever is asked approves."""
    ask = scope.recording.asks.get(key := new_key(scope, call))
    if ask and ask.status not in ("pending", "approved"):
        return call.event(Called, status="rejected", error=str(refusal(ask)))
    if not call.tool.writes:
        if not mode.reads or call.tool.approval:
            raise Unrehearsed
        return await read(scope, call)
    if not (ask or first_write(scope, call)) and (reason := second_go(scope, call)):
        mode.repeats.append(f"{call}: {reason}")
    scope.met.add(key)
    scope.succeeded.add(call.tool.name)
    mode.pretended = True
    return call.event(Called, status="ok", result=await result_of(scope, call, key))


async def _from_source(scope: Scope, call: Call) -> CallEnded | None:
    """How the call ended in the run that is being replayed or forked, copied into this one."""
    mode = scope.mode
    if mode.source is None:
        return None
    key = new_key(scope, call)
    asked = key in mode.source.asks
    ended = mode.recorded_call(scope, call.key, call.tool, f"calls {call}", asked)
    if ended is None:
        return None
    if asked:
        with suppress(Rejected):
            await approved(scope, call, key)  # which copies the request and its decision
    if isinstance(ended, Outcome):
        if isinstance(mode, Replay) and not asked and await by_rule(scope, call):
            scope.met.discard(call.key)
            mode.diverge(scope, f"wants an approval for {call}")
        intent: Intent = mode.source.writes[ended.write].intent.whole
        scope.note(replace(intent, key=ended.key, simulated=True))
    return scope.note(ended)
