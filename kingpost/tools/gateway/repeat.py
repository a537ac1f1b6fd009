"""The stage that tells a new write from one that was made, or that may be a second go at one."""

from collections.abc import Sequence
from itertools import count

from kingpost.checks.arguments import amounts
from kingpost.core.events import Asked, OfCall
from kingpost.core.jsonish import digest
from kingpost.core.recording import Write
from kingpost.core.run import show_call
from kingpost.tools.gateway.call import Call
from kingpost.tools.scope import Scope
from kingpost.tools.targets import Target, substance

_MADE = ("ok", "open")


def new_key(scope: Scope, call: Call) -> str:
    """The idempotency key of a write that has not been made, and the subject of a request about
    the call. It is the same whichever attempt or worker makes it."""
    used = scope.recording.writes.get(call.asked_as)
    if call.asked_as and not (used and used.status in _MADE):
        return call.asked_as
    origin = scope.journal.record.origin
    for nth in count(call.nth if call.tool.repeatable else 0):
        key = digest(origin, scope.step, call.tool.name, call.arguments.steady, nth)
        write, request = scope.recording.writes.get(key), scope.recording.requests.get(key)
        other = request and request.asked.identity not in ("", call.arguments.identity)
        if not (other or (write and write.status in _MADE)):
            break
    return key


def first_write(scope: Scope, call: Call) -> Write | None:
    """The write whose result this call gets, in place of being made again."""
    own = [write for write in _own(scope) if _is_same(call, write)]
    if not call.tool.repeatable and (doubt := next((w for w in own if w.status == "open"), None)):
        return doubt
    if not (call.tool.repeatable or call.edited) and _shares(scope, call):
        writes = near(scope, call)
        if scope.track.requests:  # another step may have used this one's approval
            subject = new_key(scope, call)
            if used := next((w for w in writes if w.intent.subject == subject), None):
                return used
        return unsuperseded(call, writes)
    if not call.tool.repeatable and (first := unsuperseded(call, scope.written)):
        return first
    # Code that starts again makes its calls in order, so each meets its own earlier self.
    return next((write for write in own if write.key not in scope.met), None)


def twin_request(scope: Scope, call: Call) -> str | None:
    """The subject of another step's request for this very call, which then serves for both."""
    recording = scope.recording
    for subject in (*recording.pending.values(), *recording.unheeded) if call.proposed else ():
        ask, asked = recording.asks[subject], recording.requests[subject].asked
        stands = ask.status == "pending" or (ask.status == "approved" and ask.value is None)
        if stands and (ask.tool, asked.identity) == (call.tool.name, call.arguments.identity):
            return None if call.tool.repeatable else subject
    return None


def second_go(scope: Scope, call: Call) -> str:
    """Why a write that is not a plain repeat may still do the same thing twice."""
    for other in _own(scope):
        if other.status not in _MADE:
            continue
        if other.tool != call.tool.name:
            if other.key not in scope.met and _takes_place_of(scope, call, other.intent):
                return f"Under other code, this step already made {_shown(other)}."
            continue
        if other.intent.step != scope.step or other.intent.attempt != scope.attempt:
            if not (_is_same(call, other) and other.key in scope.met):
                return f"An earlier attempt already made {_shown(other)}."
        elif other.key not in scope.met:
            return f"Before it was interrupted, this step already made {_shown(other)}."
    if reason := _since_changed(scope, call):
        return reason
    if call.tool.repeatable:
        return ""
    return _on_target(scope, call) if _shares(scope, call) else _paid_again(scope, call)


def _takes_place_of(scope: Scope, call: Call, other: OfCall | Asked) -> bool:
    """Whether changed code may be doing with this tool what it did or asked with another."""
    about = other.whole.request if isinstance(other, Asked) else other.whole
    args, deploys = about.args or {}, scope.recording.deploys
    is_gone = about.tool not in scope.worker.toolbox
    if scope.reentry is None or other.seq < scope.track.routes[-1].seq:
        return is_gone and bool(deploys) and other.seq < deploys[-1].seq
    pays = amounts(args) and amounts(call.args)
    return is_gone or bool(pays and Target(args).touches(Target(call.args)))


def _since_changed(scope: Scope, call: Call) -> str:
    """A request that the step has left behind, or a write that has moved here from another step."""
    for entry in scope.reentry.left() if scope.reentry else ():
        asked = entry.event
        is_other = isinstance(asked, Asked) and asked.request.tool not in (None, call.tool.name)
        if is_other and isinstance(asked, Asked) and _takes_place_of(scope, call, asked):
            return f"Under other code, this step asked: {asked.request.summary[:500]}"
    if not (deploys := scope.recording.deploys) or _shares(scope, call):
        return ""
    for other in near(scope, call):
        intent = other.intent
        elsewhere = intent.step.name != scope.step.name and intent.seq < deploys[-1].seq
        same = other.tool == call.tool.name and substance(intent.whole.args) == substance(call.args)
        if elsewhere and same and amounts(intent.whole.args) == amounts(call.args):
            return f'Before the code changed, step "{intent.step}" already made {_shown(other)}.'
    return ""


def _on_target(scope: Scope, call: Call) -> str:
    unmade = (*scope.recording.pending.values(), *scope.recording.unheeded)
    if not (scope.recording.begun or scope.written or unmade):
        return ""
    target = Target(call.arguments.steady)
    for other in near(scope, call):
        if other.tool != call.tool.name or not target.overlaps(Target(other.intent.whole.args)):
            continue
        if amounts(call.args) or not _is_same(call, other):
            return f"This run already made {_shown(other)}, for the same target."
    for other in scope.written if amounts(call.args) else ():
        made = Target({"result": other.result}).ids - Target(other.intent.whole.args).ids
        if other.tool == call.tool.name and not made.isdisjoint(target.ids):
            return f"Its target is the receipt of {_shown(other)}."
    for ask in map(scope.recording.asks.__getitem__, unmade):
        asked = ask.kind == "call" and ask.status in ("pending", "approved")
        if asked and ask.tool == call.tool.name and target.overlaps(Target(ask.args or {})):
            return f"A person is asked about {show_call(ask.tool, ask.args or {})[:500]} as well."
    return ""


def _paid_again(scope: Scope, call: Call) -> str:
    """Lock, unlock, lock is three writes. But a note between two payments reverses nothing."""
    first, since = _latest(call, scope.written)
    if first and amounts(call.args) and not any(amounts(write.args) for write in since):
        return f"This step already made {_shown(first)}, and no amount has changed since."
    return ""


def _shares(scope: Scope, call: Call) -> bool:
    return call.proposed or scope.shares_writes


def _own(scope: Scope) -> Sequence[Write]:
    return [*scope.track.writes.values(), *scope.inherited]


def near(scope: Scope, call: Call) -> list[Write]:
    begun = scope.recording.begun
    found = scope.site.writes.near(Target(call.arguments.steady), begun) if begun else ()
    return [write for write in found if write.status in _MADE]


def _is_same(call: Call, write: Write) -> bool:
    made = write.tool == call.tool.name and write.status in _MADE
    return made and call.is_same(write.intent.whole.args, write.intent.identity)


def _latest(call: Call, writes: Sequence[Write]) -> tuple[Write | None, list[Write]]:
    """The last of the writes that is this call, and the later ones to its target."""
    for place in reversed(range(len(writes))):
        if _is_same(call, writes[place]):
            target, later = Target(call.arguments.steady), writes[place + 1 :]
            return writes[place], [w for w in later if _changes(call, target, w)]
    return None, []


def _changes(call: Call, target: Target, write: Write) -> bool:
    other = Target(write.intent.whole.args)
    return target.overlaps(other) if write.tool == call.tool.name else target.touches(other)


def unsuperseded(call: Call, writes: Sequence[Write]) -> Write | None:
    first, since = _latest(call, writes)
    # A write with a business key happens once, whatever came between.
    return first if first and (not since or call.tool.key or first.status == "open") else None


def _shown(write: Write) -> str:
    return show_call(write.tool, write.args)[:500]
