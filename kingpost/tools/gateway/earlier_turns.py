"""The stage that compares a model's write with those of its session's other turns, and of the
runs that delegation has joined to it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from kingpost.checks.arguments import amounts
from kingpost.core.errors import Rejected
from kingpost.core.events import Event
from kingpost.core.recording import Write
from kingpost.core.run import Approval, show_call
from kingpost.store.memory import sessions
from kingpost.store.memory.turn_queue import session_of
from kingpost.tools.gateway.ask import refusal
from kingpost.tools.gateway.call import Call
from kingpost.tools.gateway.family import is_in_family, kin_of
from kingpost.tools.gateway.repeat import near, unsuperseded
from kingpost.tools.scope import Scope
from kingpost.tools.targets import Target


@dataclass(frozen=True, slots=True)
class OtherTurns:
    """Their writes that bear on a call, oldest first, and the calls that they have put to people.
    None of those turns goes on while this one does."""

    writes: Sequence[Write] = ()
    requests: Sequence[Approval] = ()
    overruled: Sequence[Approval] = ()
    """The calls of this tool that a person has not allowed to another run of the family."""

    def first_write(self, scope: Scope, call: Call) -> Write | None:
        """The write whose result this call gets, in place of being made again."""
        if not self.writes:
            return None
        every = sorted([*self.writes, *near(scope, call)], key=lambda write: write.intent.time)
        first = unsuperseded(call, every)
        return first if first in self.writes and first and first.status == "ok" else None

    def second_go(self, call: Call) -> str:
        """Why a person has to see the call. It raises if one has it already, or overruled it."""
        for ask in self.overruled:
            if ask.status != "expired" and ask.args == call.args:
                raise refusal(ask)
        overruled = f"An earlier call of {call.tool.name} in this work was not approved as it was."
        return f"{overruled if self.overruled else ''} {self._on_target(call)}".strip()

    def _on_target(self, call: Call) -> str:
        if not (self.writes or self.requests):
            return ""
        target, name, pays = Target(call.arguments.steady), call.tool.name, bool(amounts(call.args))
        for ask in self.requests:
            if ask.tool == name and ask.args == call.args:
                raise Rejected(f"{call} is already with a person, from an earlier turn.")
            if ask.tool == name and target.overlaps(Target(ask.args or {})):
                return f"A person is asked about {show_call(name, ask.args or {})[:500]} as well."
        for write in self.writes:
            if write.tool == name and target.overlaps(Target(write.intent.whole.args)):
                shown = show_call(name, write.args)[:500]
                if write.status == "open" or (write.undo and write.undo.status == "open"):
                    return f"Nobody knows whether {shown}, of an earlier turn, stands."
                if pays:
                    return f"An earlier turn already made {shown}, for the same target."
        return ""


def shown_before(scope: Scope, call: Call) -> str:
    """An agent's messages may show a payment that its session does not: one from before the guard,
    or before its user signed in, or in a history that was passed back without its ids."""
    if scope.shown_writes and call.proposed and amounts(call.args) and not call.tool.repeatable:
        target = Target(call.arguments.steady)
        for name, args in scope.shown_writes:
            if name == call.tool.name and target.overlaps(Target(args)):
                return f"The conversation shows {show_call(name, args)[:500]}, for the same target."
    return ""


_NONE = OtherTurns()


async def other_turns(scope: Scope, call: Call) -> OtherTurns:
    """Code decides for itself what it repeats, and so does a tool that is `repeatable`."""
    record = scope.journal.record
    in_session = record.session is not None and call.proposed and not call.tool.repeatable
    in_session = in_session and not (record.floor and record.floor.alone)
    if not (in_session or is_in_family(scope)):
        return _NONE
    events, requests, overruled = await kin_of(scope, call)
    session, target = session_of(record), Target(call.arguments.steady)
    # A run that stands for a past one must not meet what happened after that.
    until = None if scope.mode.source is None else record.origin
    if in_session:
        written, asked = await scope.journal.store.database.read(
            lambda conn: (
                sessions.write_events(conn, session, target.ids, record.origin, until),
                [] if until else sessions.requests(conn, session, record.origin),
            )
        )
        events, requests = [*events, *written], [*requests, *asked]
    writes = (write for write in writes_in(scope, events) if write.stands or write.status == "open")
    bearing = [write for write in writes if target.touches(Target(write.intent.whole.args))]
    return OtherTurns(bearing, [ask for ask in requests if ask.kind == "call"], overruled)


def writes_in(scope: Scope, events: Sequence[Event]) -> list[Write]:
    """The writes in the events of several runs, oldest first."""
    by_run = defaultdict[str, dict[int, Event]](dict)
    for event in events:
        by_run[event.run][event.seq] = event  # a run may be both kin and an earlier turn
    writes = (
        w for own in by_run.values() for w in scope.journal.read(own.values()).writes.values()
    )
    return sorted(writes, key=lambda write: write.intent.time)
