"""What the gateway knows of the runs that delegation has joined to this one."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection

from kingpost.checks.facts import facts
from kingpost.checks.sources import Rules, unsourced
from kingpost.core.events import Event
from kingpost.core.run import Approval
from kingpost.store import approvals
from kingpost.store.family import standing
from kingpost.store.memory import sessions
from kingpost.store.memory.sessions import Session
from kingpost.tools.gateway.call import Call
from kingpost.tools.gateway.sources import SentBack
from kingpost.tools.scope import Scope
from kingpost.tools.targets import Target


class Kin(NamedTuple):
    """Their writes' events, the calls that they are to make if people allow, and those refused."""

    events: Sequence[Event] = ()
    requests: Sequence[Approval] = ()
    overruled: Sequence[Approval] = ()


def compared_with(scope: Scope, call: Call) -> list[str]:
    """The runs, with all below them, whose writes this call must not make again."""
    record = scope.journal.record
    if call.tool.repeatable or not (record.parent or scope.recording.children):
        return []
    if call.proposed or record.options.get("proposed"):
        related = record.callers or scope.recording.children
        return [record.root] if related else []
    return list(record.options.get("earlier", ()))


def lock_name(scope: Scope, call: Call) -> str:
    """Equal calls take turns, and so do a family's calls on one target."""
    if compared_with(scope, call):
        return f"{call.tool.name} {sorted(Target(call.arguments.steady).ids)}"
    return call.tool.name + call.arguments.identity


async def kin_of(scope: Scope, call: Call) -> Kin:
    if not (ids := compared_with(scope, call)):
        return Kin()
    record, target = scope.journal.record, Target(call.arguments.steady)
    turn = record.root in ids and record.callers and record.callers[0]["turn"]

    def read(conn: Connection) -> Kin:
        events = [e for e in sessions.writes_of(conn, ids) if e.run != record.id]
        asks = [a for a in approvals.of_runs(conn, ids) if a.tool == call.tool.name]
        asks = [ask for ask in asks if ask.kind == "call" and ask.run != record.id]
        now = standing(conn, {ask.run for ask in asks})
        unmade = [a for a in asks if now[a.run][0] in ("running", "waiting")]
        unmade = [ask for ask in unmade if ask.status in ("pending", "approved")]
        refused = [a for a in asks if a.status in ("rejected", "expired") or a.value is not None]
        if turn:
            events += sessions.write_events(conn, Session(*turn), target.ids, record.root)
            unmade += sessions.requests(conn, Session(*turn), record.root)
        return Kin(events, [ask for ask in unmade if ask.kind == "call"], refused)

    return await scope.journal.store.database.read(read)


def check_request(scope: Scope, call: Call) -> str:
    """A child takes a request for its user's word, so the ids in its text need a source as a
    write's do. It gives why a person has to see it, or raises `SentBack`."""
    ids = [fact.text for _, fact in facts(call.args) if fact.kind == "id"]
    problems = unsourced({"ids": ids}, scope.evidence, Rules(None)) if call.proposed else []
    if invented := [problem.text for problem in problems if problem.remedy == "refuse"]:
        raise SentBack(" ".join(invented[:3]))
    return " ".join(problem.text for problem in problems[:3] if problem.remedy == "ask")
