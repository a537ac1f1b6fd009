"""The gateway that every tool call passes, from a model or from code."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from kingpost.checks import negated, redact, ungrounded, ungrounded_arguments
from kingpost.core.errors import KingpostError, Rejected, ToolError, did_you_mean
from kingpost.core.jsonish import plain
from kingpost.core.recording import Json
from kingpost.core.run import show_call
from kingpost.core.signals import Pause, Stop
from kingpost.core.tool import Tool
from kingpost.core.validation import is_number
from kingpost.tools.approval import approve, by_rule, subject_of
from kingpost.tools.invoking import objection
from kingpost.tools.reads import read
from kingpost.tools.scope import Call, Scope
from kingpost.tools.writes import write

_BOUNDS = {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"}


async def call_tool(
    scope: Scope, wanted: Tool | str, args: Mapping[str, Any], *, proposed: bool = False
) -> Json:
    """Make a call, or read it from the journal. `proposed` says that a model chose it.

    The outcome's "status" is "ok", "invalid", "rejected", "refused" or "error".
    """
    if scope.paused_on:
        raise Pause  # caught, or on its way through a `finally`: nothing may overtake it
    try:
        tool = _permit(scope, wanted)
        call = _validate(scope, tool, args)
    except KingpostError as error:
        return refuse(scope, getattr(wanted, "name", str(wanted)), args, str(error))
    count_call(scope)
    if tool.local:
        return await _local(scope, call)
    outcome = await _recorded(scope, call) or await _make(scope, call, proposed)
    scope.met.add(outcome.get("write", ""))
    if outcome["status"] != "ok":
        return outcome
    if tool.validate is not None:
        verdict = scope.hook(tool.validate, call.values, result=plain(outcome["result"]))
        if problem := await objection(tool.validate, verdict):
            made = "was made, but its result" if tool.writes else "gave a result that"
            return {
                **outcome,
                "status": "error",
                "error": f"{tool.name} {made} is wrong: {problem}",
            }
    scope.succeeded.add(tool.name)
    scope.evidence.add(outcome["result"], trusted=True)
    if tool.writes:
        scope.evidence.add(outcome["args"])
    return outcome


def refuse(scope: Scope, name: str, args: Any, error: str) -> Json:
    """Journal a call that cannot be made as it was put."""
    count_call(scope)
    try:
        args = plain(args) if isinstance(args, Mapping) else {}
    except KingpostError:
        args = {}
    key, _ = scope.key("invalid", name, args)
    if event := scope.recording.calls.get(key):
        return event.data
    about = {"key": key, "tool": name[:100], "args": args}
    return scope.note("call", {**about, "status": "invalid", "error": error})


def _permit(scope: Scope, wanted: Tool | str) -> Tool:
    name, tools = wanted.name if isinstance(wanted, Tool) else str(wanted), scope.worker.toolbox
    if name not in tools or (isinstance(wanted, Tool) and tools[name] is not wanted):
        known = f" Its tools are: {', '.join(list(tools)[:15])}." if tools else ""
        hint = "" if name in tools else did_you_mean(name, tools) or known
        hint = " Add it to the worker's tools=[...]." if isinstance(wanted, Tool) else hint
        raise ToolError(f'Worker "{scope.worker.name}" has no tool "{name[:100]}".{hint}')
    return tools[name]


def _validate(scope: Scope, tool: Tool, args: Mapping[str, Any]) -> Call:
    values = tool.accept(args)
    canonical = tool.canonical(values, args)
    if scope.journal.secrets and redact(canonical, scope.journal.secrets) != canonical:
        raise ToolError(f"An argument of {tool.name} holds a credential. Use ctx.credentials.")
    return Call(tool, values, canonical, *scope.key("tool", tool.name, canonical))


def count_call(scope: Scope) -> None:
    scope.calls_made += 1
    if scope.calls_made > scope.max_calls:
        raise Stop("cap", f"The step reached its budget of {scope.max_calls} tool calls.")


def _about(call: Call) -> Json:
    return {"key": call.key, "tool": call.tool.name, "args": call.args}


async def _local(scope: Scope, call: Call) -> Json:
    try:
        result = await call.tool.function(ctx=scope.context, **call.values)
        outcome = {"status": "ok", "result": plain(result)}
        scope.succeeded.add(call.tool.name)
    except Rejected as error:
        outcome = {"status": "rejected", "error": str(error)}
    except ToolError as error:
        outcome = {"status": "refused", "error": str(error)}
    if event := scope.recording.calls.get(call.key):
        return event.data
    return scope.note("call", {**_about(call), **outcome})


async def _recorded(scope: Scope, call: Call) -> Json | None:
    """The outcome in this run's journal, or in that of the run being replayed."""
    if event := scope.recording.calls.get(call.key):
        return event.data
    site = scope.site
    if site.source is None or site.simulation is None:
        return None
    event, shown = scope.from_source(call.key), show_call(call.tool.name, call.args)[:300]
    asked = subject_of(scope, call) in site.source.asks
    if not site.replaying:
        changed = {**site.simulation.faults, **site.simulation.results}
        # A fork puts its writes through the gateway again, which simulates them.
        if event is None or asked or call.tool.writes or call.tool.name in changed:
            return None
    elif event is None:
        scope.diverge(f"calls {shown}", asked=asked)
    elif asked:
        with suppress(Rejected):
            await approve(scope, call)  # which copies the request and its decision
    elif event.kind == "outcome" and await by_rule(scope, call):
        scope.met.discard(call.key)
        scope.diverge(f"wants an approval for {shown}")
    if event.kind == "outcome":
        intent = {name: event.data[name] for name in ("key", "write", "tool", "args")}
        scope.note("intent", {**intent, "simulated": True})
    return scope.note(event.kind, event.data)


def _invented(scope: Scope, call: Call) -> Json | None:
    """A write's ids must be known. A model that is bound to make a write may fill things in only
    to comply, so then its amounts must be known too, and the ids that it looks up, which a tool
    may echo."""
    tool, required = call.tool, scope.context.step.must_call
    if not tool.writes and (tool.correct or not required):
        return None
    problems, flipped = ungrounded_arguments(call.args, scope.evidence), []
    can_look = any(not (other.writes or other.local) for other in scope.worker.tools)
    if tool.writes and tool.name in required and can_look:
        numbers = {name: value for name, value in call.args.items() if is_number(value)}
        schema = call.tool.parameters.schema["properties"]
        unbounded = {k: v for k, v in numbers.items() if not _BOUNDS & schema.get(k, {}).keys()}
        flipped = negated(unbounded, scope.evidence)
        problems += ungrounded(numbers, scope.evidence)
        problems += [f"{name} has the wrong sign: it is {-numbers[name]}." for name in flipped]
    about = {"status": "invalid", "ungrounded": True, "negated": flipped}
    return {**about, "error": " ".join(problems[:3])} if problems else None


async def _make(scope: Scope, call: Call, proposed: bool) -> Json:
    try:
        if proposed and (invented := await scope.checking(partial(_invented, scope, call))):
            outcome = invented
        elif not call.tool.writes:
            made = await approve(scope, call)
            edited = {} if made is call else {"args": made.args, "edited": True}
            async with scope.turn(call.tool.function):
                outcome = await read(scope, made) | edited
        else:
            outcome = await write(scope, call, proposed)
    except Rejected as error:
        about = {"proposal": error.proposal, "expired": error.expired}
        outcome = {"status": "rejected", "error": str(error), **about}
    return outcome if "key" in outcome else scope.note("call", {**_about(call), **outcome})
