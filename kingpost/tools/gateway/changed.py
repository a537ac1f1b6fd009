"""The stage for a step that starts again: a call that today's code makes a little differently is
the one that the journal has. What was made stands, and what was approved is made as shown."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from kingpost.core.errors import KingpostError
from kingpost.core.events import Alerted, Asked, Called, CallEnded
from kingpost.core.exact_values import Unavailable
from kingpost.core.jsonish import Json, dumps, plain
from kingpost.core.run import show_call
from kingpost.tools.gateway.arguments import stored
from kingpost.tools.gateway.ask import refusal
from kingpost.tools.gateway.call import Call
from kingpost.tools.gateway.repeat import new_key
from kingpost.tools.reentry import CERTAIN, Reentry, rewording, similarity
from kingpost.tools.scope import Scope
from kingpost.tools.targets import Target


async def as_journalled(scope: Scope, reentry: Reentry, call: Call) -> Call:
    """The call, pointed at its entry in the journal if it has one under another key."""
    content = call.tool.name, call.arguments.identity
    if scope.found(CallEnded, key := call.key) or reentry.has(key := new_key(scope, call)):
        reentry.meet(key)
        return call
    entry = await reentry.lend(call.tool.name, lambda event: _likeness(scope, call, event))
    if entry is None:
        return replace(call, was=reentry.same_as.get(content))
    assert isinstance(entry.event, CallEnded | Asked)
    before = reentry.same_as[content] = _proposed(scope, entry.event)
    scope.met.add(entry.key)
    if not (call.is_same(before, entry.event.identity) or _agree(before, _given(call))):
        shown = show_call(call.tool.name, before)[:500]
        news = f"Today's code calls {call}. The journal has {shown}, which stands."
        scope.journal.note(Alerted(step=scope.step, about="changed", worker="", message=news))
    if isinstance(entry.event, CallEnded):
        return replace(call, key=entry.key)
    scope.met.add(key := f"{entry.key}.{call.nth}")
    return replace(call, key=key, was=before, asked_as=entry.key)


async def unfit(
    scope: Scope, reentry: Reentry, name: str, args: Mapping[str, Any]
) -> CallEnded | None:
    """How a call ended, or was refused, when its tool still took it."""

    def likeness(event: CallEnded | Asked) -> float:
        before = _proposed(scope, event)
        if isinstance(event, Asked) and not _is_refused(scope, event):
            return 0
        if isinstance(event, CallEnded) and event.status == "invalid":
            return CERTAIN if before == given or not before else 0
        return _on_target(before, given)

    given = _plain(args)
    if (entry := await reentry.lend(name, likeness)) is None:
        return None
    scope.met.add(entry.key)
    if isinstance(entry.event, CallEnded):
        return entry.event
    error = refusal(ask := scope.recording.asks[entry.key])
    ended = Called(tool=name, args=ask.args or {}, status="rejected", error=str(error))
    ended.key, ended.subject = f"{entry.key}.0", entry.key
    ended.proposal, ended.expired = error.proposal, error.expired
    scope.met.add(ended.key)
    return scope.note(ended)


def _likeness(scope: Scope, call: Call, event: CallEnded | Asked) -> float:
    before = _proposed(scope, event)
    if isinstance(event, Asked):
        if not (_is_refused(scope, event) or _can_be_made(scope, call, event.whole)):
            return 0
    elif event.status == "invalid" and not event.ungrounded:
        # It was not made then, and the step went on from that, so it is not made now.
        return CERTAIN if before == _plain(call.given) else 0
    if call.is_same(before, event.identity):
        return CERTAIN
    given = _given(call)
    if given.keys() & before.keys() and _agree(before, given):
        return 1.0  # a default has changed, or an argument has come or gone
    if isinstance(event, CallEnded) and (event.status == "invalid" or not call.tool.writes):
        return 0
    return _on_target(before, call.arguments.steady)


def _on_target(before: Json, today: Json) -> float:
    one, other = Target(before), Target(today)
    texts = (dumps(list(args.values())) for args in (before, today))
    if one.ids and other.ids:
        return similarity(*texts) if one.overlaps(other) else 0
    return rewording(*texts)


def _proposed(scope: Scope, event: CallEnded | Asked) -> Json:
    """The arguments as the step gave them, before any edit."""
    if not isinstance(event, Asked) and event.subject not in scope.recording.requests:
        return event.whole.args
    asked = event if isinstance(event, Asked) else scope.recording.requests[event.subject].asked
    return asked.whole.request.args or {}


def _given(call: Call) -> Json:
    return {name: value for name, value in call.args.items() if name in call.given}


def _agree(before: Json, given: Json) -> bool:
    return all(before.get(name, value) == value for name, value in given.items())


def _is_refused(scope: Scope, asked: Asked) -> bool:
    ask = scope.recording.asks.get(asked.subject)
    return ask is not None and ask.status not in ("pending", "approved")


def _can_be_made(scope: Scope, call: Call, asked: Asked) -> bool:
    """Not if it had a secret for which today's code gives another."""
    with suppress(Unavailable):
        seen = stored(call.tool, asked.request.args or {}, asked.exact, asked.identity)
        replace(call, arguments=seen).values(scope)
        return asked.subject in scope.recording.asks
    return False


def _plain(args: Any) -> Json:
    with suppress(KingpostError):
        return dict(plain(args))
    return {}
