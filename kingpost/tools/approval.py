"""The stage that stops for a person, and holds the run to what they decided."""

import time
from dataclasses import replace
from typing import Any

from kingpost.core.errors import Rejected
from kingpost.core.jsonish import digest
from kingpost.core.run import Approval, show_call
from kingpost.core.signals import Pause
from kingpost.tools.scope import Call, Scope


async def decision(scope: Scope, subject: str, kind: Any, reason: str, **about: Any) -> Approval:
    """The decision on `subject`. Until there is one, this asks once and raises `Pause`."""
    site, recording = scope.site, scope.recording
    if subject not in recording.asks:
        run, now = site.journal.record.id, time.time()
        # A write in doubt never expires, since that would settle it by a guess.
        timeout = None if kind == "doubt" else site.approval_timeout
        deadline = None if timeout is None else now + timeout
        id = digest(run, subject, recording.asked, now)[:12]
        request = Approval(id, run, scope.step, scope.worker.name, kind, reason, now, deadline)
        request = replace(request, **about)
        if (standing := _standing_decision(scope, subject, request)) is not None:
            return standing
        site.journal.ask(subject, request)
        scope.paused_on.append(subject)
        await site.journal.flush()
        site.notify(recording.asks[subject])
        raise Pause
    if recording.asks[subject].status == "pending":
        scope.paused_on.append(subject)
        raise Pause
    return recording.asks[subject]


def _standing_decision(scope: Scope, subject: str, request: Approval) -> Approval | None:
    """What a simulation decides with nobody there."""
    simulation, source = scope.site.simulation, scope.site.source
    if simulation is None:
        return None
    before = source.asks.get(subject) if source and not simulation.redecide else None
    if before is not None and before.status in ("approved", "rejected", "expired"):
        outcome = {key: getattr(before, key) for key in ("status", "by", "value", "note")}
    elif scope.site.replaying:
        scope.diverge(f"asks a person ({request.summary[:300]})", asked=before is not None)
    elif simulation.approvals == "ask":
        return None
    else:
        approved = simulation.approvals == "approve" and request.kind != "question"
        outcome = {"status": "approved" if approved else "rejected", "by": simulation.mode}
    scope.journal.ask(subject, request, {"id": request.id, **outcome})
    return scope.recording.asks[subject]


def refusal(ask: Approval) -> Rejected:
    """The error for a request that was not approved."""
    what = {
        "call": show_call(ask.tool or "", ask.args or {})[:500],
        "review": "The answer",
        "question": f'The question "{ask.reason}"',
    }[ask.kind]
    if ask.status == "expired":
        message = f"{what} was not decided before the deadline, so it is advice only."
    elif ask.status == "approved":
        message = f"{what} was changed by {ask.by}, and is not made as first proposed."
    else:
        message = f"{what} was rejected by {ask.by}{': ' + ask.note if ask.note else '.'}"
    return Rejected(message, ask.proposal, expired=ask.status == "expired")


def subject_of(scope: Scope, call: Call) -> str:
    """What a call is, whichever attempt or worker makes it. For a write it is also its key."""
    nth = call.nth if call.tool.repeatable else 0
    return digest(scope.site.origin, scope.step, call.tool.name, call.args, nth)


async def approve(scope: Scope, call: Call, concern: str = "", again: str = "") -> Call:
    """The call as it may be made, which a person may have edited. Otherwise this raises.
    With `again`, an earlier approval of the same call does not answer this concern."""
    subject, tool = subject_of(scope, call) + (again and digest(again)), call.tool
    reason = ""
    if subject not in scope.recording.asks:
        overruled = scope.recording.overruled
        if overruled and (same := overruled.get(digest(tool.name, call.args))):
            raise refusal(same)
        reasons = [await by_rule(scope, call), concern]
        if any(ask.tool == tool.name for ask in overruled.values()):
            reasons.append(
                f"An earlier call of {tool.name} in this run was not approved as it was."
            )
        if not (reason := " ".join(filter(None, reasons))):
            return call
    ask = await decision(scope, subject, "call", reason, tool=tool.name, args=call.args)
    if ask.status != "approved" or (ask.value is not None and call.nth and not tool.repeatable):
        raise refusal(ask)
    if ask.value is None:
        return call
    values = tool.accept(ask.value)
    return replace(call, values=values, args=tool.canonical(values, ask.value))


async def by_rule(scope: Scope, call: Call) -> str:
    """Why the tool's own declaration wants a person for this call, if it does."""
    tool = call.tool
    try:
        wants = await scope.hook(tool.approval, call.values) if callable(tool.approval) else None
    except Exception as error:
        return f"The approval rule of {tool.name} raised {type(error).__name__}: {error}"
    if wants and isinstance(wants, str):
        return wants
    if tool.risk == "irreversible":
        return f"{tool.name} cannot be undone."
    if tool.approval is True:
        return f"{tool.name} always needs approval."
    return f"These arguments meet the approval rule of {tool.name}." if wants else ""
