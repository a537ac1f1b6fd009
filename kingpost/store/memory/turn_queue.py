"""A session's queue. One turn is under way at a time, in the order accepted, in all processes."""

from typing import Any

from sqlalchemy import Connection, bindparam, func, select

from kingpost.checks.arguments import targets
from kingpost.core import turns as parts_of
from kingpost.core.errors import Conflict
from kingpost.core.jsonish import as_text, dumps, loads
from kingpost.core.recording import Recording
from kingpost.core.run import Approval
from kingpost.core.turns import Floor, Part
from kingpost.store import approvals, attachments, family
from kingpost.store.memory import sessions
from kingpost.store.memory.sessions import Session
from kingpost.store.runs import RunRecord, read_record
from kingpost.store.statements import send
from kingpost.store.tables.runs import runs
from kingpost.store.tables.sessions import sessions as session_rows
from kingpost.store.tables.sessions import turns

MAX_QUEUED = 1000
_MESSAGES_SHOWN = 10

_OPEN = select(turns.c.number, turns.c.run).where(
    turns.c.session == bindparam("key"), turns.c.open == bindparam("open", True)
)
_OF_RUN = (
    select(turns.c.number, turns.c.open, turns.c.seq, turns.c.parts)
    .where(turns.c.run == bindparam("id"))
    .order_by(turns.c.number.desc())
    .limit(2)
)
_BEFORE = (
    _OPEN.add_columns(runs.c.holder)
    .join_from(turns, runs, runs.c.id == turns.c.run)
    .where(turns.c.number < bindparam("mine"))
    .order_by(turns.c.number)
)
_LAST = (
    select(turns.c.run, turns.c.waits, session_rows.c.person)
    .join_from(turns, session_rows, session_rows.c.id == turns.c.session)
    .where(turns.c.session == bindparam("key"))
    .order_by(turns.c.number.desc())
    .limit(1)
)
_ANSWER = select(turns).where(turns.c.message == bindparam("id"))
_CHANGE = turns.update().where(
    turns.c.session == bindparam("key"), turns.c.number == bindparam("place")
)


def session_of(record: RunRecord) -> Session:
    return Session(record.team, record.user, record.session or "")


def takes_turns(record: RunRecord) -> bool:
    """A replay, fork, eval or shadow run reads its session, and adds nothing to it."""
    return record.session is not None and record.mode == "live"


def accept(conn: Connection, record: RunRecord) -> None:
    """Put a new run's message at the end of its session, in the transaction that stores the run."""
    session, busy = session_of(record), record.busy
    row = sessions.lock(conn, session)
    last, under_way = row.last, open_runs(conn, session) if row.last else []
    record.floor = None if under_way else Floor(row.person, row.specialist, alone=not last)
    if under_way and (busy == "reject" or (busy == "queue" and len(under_way) >= MAX_QUEUED)):
        raise Conflict(
            f'Session "{session.name}" is busy with run "{under_way[0]}", and '
            f"{len(under_way) - 1:,} more wait. This message was not accepted; send it again later."
        )
    for id in under_way if busy == "interrupt" else ():
        approvals.cancel(conn, id, record.user)
    said = [Part(kind="user", content=record.input)]
    sessions.append(conn, session, said, last, run=record.id, open=True)
    if last:
        _tell_approvers(conn, session, sessions.waiting(conn, session) + under_way[:1])


def question(conn: Connection, record: RunRecord) -> Approval | None:
    """The question that a new message would answer: the last thing said in its session."""
    if "proposed" in record.options:
        return None
    session = session_of(record)
    last = conn.execute(_LAST, {"key": session.id}).first()
    if last is None or not last.waits or last.person or read_record(conn, record.id):
        return None
    asks = approvals.of_runs(conn, [last.run])
    return next((ask for ask in asks if (ask.kind, ask.status) == ("question", "pending")), None)


def answer(conn: Connection, record: RunRecord) -> str | None:
    """Take a new message as the answer to the session's question, and give the run that asked."""
    session = session_of(record)
    last, by = sessions.lock(conn, session).last, record.user or "user"
    ask = question(conn, record)
    if ask and approvals.decide(conn, ask, "approved", {"by": by, "value": record.input}):
        said = [Part(kind="user", content=record.input, by=by)]
        run = conn.execute(_LAST, {"key": session.id}).one().run  # the asker may be its child
        sessions.append(conn, session, said, last, run=run, message=record.id, open=True)
        attachments.keep(conn, ask.run, record.files)
    return answered(conn, record)


def answered(conn: Connection, record: RunRecord) -> str | None:
    """The run whose question this same message has answered before."""
    if (found := conn.execute(_ANSWER, {"id": record.id}).first()) is None:
        return None
    session = session_of(record).id
    if found.session == sessions.SPENT + session + record.id:
        return str(found.run)
    if found.session != session or loads(found.parts)[0]["content"] != record.input:
        raise Conflict(f'The id "{record.id}" was given to another message. Use a new id.')
    return str(found.run)


def withdraw(conn: Connection, session: Session, request: str, by_run: str) -> str | None:
    """Cancel the run that waits for a request, even an approved one that it has yet to act on."""
    ask = next((a for a in sessions.requests(conn, session, by_run) if a.id == request), None)
    if ask is None or ask.kind == "doubt":
        return None
    own = select(turns.c.run).where(turns.c.session == session.id)
    run: str = conn.scalar(own.where(turns.c.run.in_(family.above(ask.run)))) or ask.run
    approvals.cancel(conn, run, session.user)
    approvals.collect(conn, ask.run, withdraw=True)
    return run


def last_run(conn: Connection, session: Session) -> str | None:
    run: str | None = conn.scalar(_LAST, {"key": session.id})
    return run


def first_open(conn: Connection, session: Session) -> int | None:
    return min(conn.scalars(_OPEN, {"key": session.id}), default=None)


def open_runs(conn: Connection, session: Session) -> list[str]:
    return [run for _, run in sorted(send(conn, _OPEN, {"key": session.id}))]


def number_of(conn: Connection, run: str) -> int | None:
    """The number of a run's turn, if it has one in the queue."""
    latest = conn.execute(_OF_RUN, {"id": run}).first()
    return latest.number if latest and latest.open else None


def rejoin(conn: Connection, record: RunRecord) -> int | None:
    """Give a run that goes on after a pause a new turn, behind those accepted since.
    None means that it has ended, or has paused since the caller read its `record`."""
    status = conn.scalar(select(runs.c.status).where(runs.c.id == record.id).with_for_update())
    if status != "running" and not (status == record.status and approvals.signal(conn, record.id)):
        return None
    last = sessions.lock(conn, session := session_of(record)).last
    number = number_of(conn, record.id)
    return number or sessions.append(conn, session, [], last, run=record.id, open=True)


def ahead(conn: Connection, session: Session, number: int) -> list[Any]:
    """The `run` and `holder` of each open turn before this one, the front of the queue first."""
    return list(conn.execute(_BEFORE, {"key": session.id, "mine": number}))


def seq_before(conn: Connection, message: str) -> int:
    """Where a run's journal stood when this message answered its question."""
    turn = conn.execute(_ANSWER, {"id": message}).one()
    earlier = turns.c.run == turn.run, turns.c.number < turn.number
    return conn.scalar(select(func.max(turns.c.seq)).where(*earlier)) or 0


def close(conn: Connection, record: RunRecord, recording: Recording, *said: Part) -> None:
    """Add what a run has done since its last turn, in the transaction that ends or pauses it.
    `said` takes the place of the team's answer."""
    session = session_of(record)
    last = sessions.lock(conn, session).last
    earlier = list(send(conn, _OF_RUN, {"id": record.id}))
    own = earlier.pop(0) if earlier and earlier[0].open else None
    parts: list[Part] = loads(own.parts) if own else []
    if parts and not earlier and (shown := parts_of.memories_shown(recording)):
        parts[0]["memories"] = shown
    since = earlier[0].seq if earlier else 0
    parts += parts_of.calls_since(recording, since)
    parts += said or parts_of.ending(recording, since, record.status, record.output)
    if earlier:
        conn.execute(turns.update().where(turns.c.run == record.id).values(waits=False))
    waits = record.status == "waiting"
    values = {"seq": recording.seq, "waits": waits, "targets": _written_to(recording)}
    if own:
        this = {"key": session.id, "place": own.number}
        send(conn, _CHANGE, {**this, **values, "open": False, "parts": dumps(parts)})
    else:
        sessions.append(conn, session, parts, last, run=record.id, **values)
    if own and recording.plans and recording.plans[0].source in ("model", "session"):
        sessions.update(conn, session, specialist=parts_of.specialist(recording))
    if waits:
        _tell_approvers(conn, session, [record.id])


def _written_to(recording: Recording) -> str | None:
    """The `targets` of a turn."""
    made = [*recording.children.effects, *recording.children.doubts]
    calls = [*(write.args for write in recording.writes.values()), *(each.args for each in made)]
    each = (targets(args).values() or ["*"] for args in calls)
    ids = sorted({id for ids in each for id in ids})
    return f" {' '.join(ids)} ".replace("\0", "") if ids else None


def _tell_approvers(conn: Connection, session: Session, ids: list[str]) -> None:
    """Show each open request of these runs what the user has said since the run's first turn."""
    for ask in (ask for ask in approvals.of_runs(conn, ids) if ask.status == "pending"):
        its = (turns.c.run == ask.run) | turns.c.run.in_(family.above(ask.run))
        first = conn.scalar(select(func.min(turns.c.number)).where(its))
        since = max(first or 0, sessions.row(conn, session).last - 5 * _MESSAGES_SHOWN)
        later = (part for turn in sessions.read(conn, session, since) for part in turn.parts)
        if said := [as_text(part["content"])[:2000] for part in later if part["kind"] == "user"]:
            approvals.show_messages(conn, ask, said[-_MESSAGES_SHOWN:])
