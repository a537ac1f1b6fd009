"""The stage that says which calls need a person, and holds the run to what they decided."""

from dataclasses import replace

from kingpost.core.errors import Halted
from kingpost.tools.gateway.arguments import stored
from kingpost.tools.gateway.ask import decision, refusal
from kingpost.tools.gateway.call import Call
from kingpost.tools.scope import Scope


async def by_rule(scope: Scope, call: Call) -> str:
    """Why the tool's own declaration wants a person for this call, if it does."""
    tool = call.tool
    try:
        wants = await call.hook(scope, tool.approval) if callable(tool.approval) else None
    except Halted:
        raise
    except Exception as error:
        said = call.scrub(scope, f"{type(error).__name__}: {error}")
        return f"The approval rule of {tool.name} raised {said}"
    if wants and isinstance(wants, str):
        return wants
    if tool.risk == "irreversible":
        return f"{tool.name} cannot be undone."
    if tool.approval is True:
        return f"{tool.name} always needs approval."
    return f"These arguments meet the approval rule of {tool.name}." if wants else ""


def by_precedent(scope: Scope, call: Call) -> str:
    """Refuse a call that a person has overruled. Any other call of that tool needs a person, so
    that it cannot be split under a threshold."""
    overruled = scope.recording.overruled.get(call.tool.name, ())
    for asked in (request.asked.whole for request in overruled):
        if call.is_same(asked.request.args, asked.identity):
            raise refusal(scope.recording.asks[asked.subject])
    return (
        f"An earlier call of {call.tool.name} in this run was not approved as it was."
        if overruled
        else ""
    )


async def approved(scope: Scope, call: Call, subject: str, *reasons: str) -> Call:
    """The call exactly as a person saw it or edited it. Otherwise this raises."""
    tool, reason = call.tool, " ".join(filter(None, reasons))
    about = {"tool": tool.name, "args": call.args, "approvers": tool.approvers, "group": tool.group}
    ask = await decision(
        scope, subject, "call", reason, call.arguments, tool.approval_timeout, **about
    )
    asked, decided = (request := scope.recording.requests[subject]).asked.whole, request.decided
    if ask.status != "approved" or (ask.value is not None and call.nth and not tool.repeatable):
        raise refusal(ask)
    if decided and ask.value is not None:
        edited = stored(tool, decided.whole.value, decided.whole.exact, decided.identity)
        return replace(call, arguments=edited, subject=subject, edited=True)
    if asked.identity or call.asked_as:  # format 1 kept no more than the same call gives
        seen = stored(tool, asked.request.args or {}, asked.exact, asked.identity)
        call = replace(call, arguments=replace(seen, steady=call.arguments.steady))
    return replace(call, subject=subject)
