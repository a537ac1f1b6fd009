"""What the gateway knows of the runs that delegation has joined to this one."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection

from kingpost.core.events import Event
from kingpost.core.run import OPEN, Approval
from kingpost.store import approvals
from kingpost.store.family import standing
from kingpost.store.memory import sessions
from kingpost.store.memory.sessions import Session
from kingpost.tools.gateway.call import Call
from kingpost.tools.scope import Scope
from kingpost.tools.targets import Target


class Kin(NamedTuple):
    """Their writes' events, the calls that they are to make if people allow, and those refused."""

    events: Sequence[Event] = ()
    requests: Sequence[Approval] = ()
    overruled: Sequence[Approval] = ()


def is_in_family(scope: Scope) -> bool:
    return "callers" in scope.journal.record.options or bool(scope.recording.children)


def done_over(scope: Scope) -> list[str]:
    """The child runs whose work this step may be doing again, and those that its parent's was."""
    recording = scope.recording
    revised = max((plan.seq for plan in recording.plans[1:]), default=0)
    own = [
        child.last.child
        for subject, child in recording.children.items()
        if subject not in scope.met
        and not child.last.recorded
        and (
            child.last.step == scope.step
            or recording.tracks[child.last.step].failures
            or child.last.seq < max(revised, recording.retried_at)
        )
    ]
    return [*scope.journal.record.options.get("earlier", ()), *own]


def _compared_with(scope: Scope, call: Call) -> list[str]:
    """The runs, with all below them, whose writes this call must not make again. Code decides
    for itself what it repeats, but what a model has asked for is held against the whole family."""
    record = scope.journal.record
    if call.tool.repeatable or not is_in_family(scope):
        return []
    return [record.root] if call.proposed or record.options.get("wary") else done_over(scope)


def lock_name(scope: Scope, call: Call) -> str:
    """Equal calls take turns, and so do a family's calls on one target."""
    if _compared_with(scope, call):
        return f"{call.tool.name} {sorted(Target(call.arguments.steady).ids)}"
    return call.tool.name + call.arguments.identity


async def kin_of(scope: Scope, call: Call) -> Kin:
    if not is_in_family(scope):
        return Kin()
    record, ids = scope.journal.record, _compared_with(scope, call)
    turn = record.root in ids and record.callers and record.callers[0]["turn"]

    def asked_by(conn: Connection, runs: list[str]) -> list[Approval]:
        asks = (a for a in approvals.of_runs(conn, runs) if a.kind == "call" and a.run != record.id)
        return [ask for ask in asks if ask.tool == call.tool.name]

    def read(conn: Connection) -> Kin:
        events = [event for event in sessions.writes_of(conn, ids) if event.run != record.id]
        asks = [ask for ask in asked_by(conn, ids) if ask.status in ("pending", "approved")]
        now = standing(conn, {ask.run for ask in asks})
        unmade = [ask for ask in asks if now[ask.run][0] in OPEN]
        if turn:
            session, target = Session(*turn), Target(call.arguments.steady)
            events += sessions.write_events(conn, session, target.ids, record.root)
            unmade += sessions.requests(conn, session, record.root)
        every = asked_by(conn, [record.root])
        refused = [a for a in every if a.status in ("rejected", "expired") or a.value is not None]
        return Kin(events, unmade, refused)

    return await scope.journal.store.database.read(read)
