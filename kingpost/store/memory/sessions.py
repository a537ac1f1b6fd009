"""Reading and changing a session's row and its turns."""

import time
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from sqlalchemy import BigInteger, ColumnElement, Connection, bindparam, func, or_, select, text

from kingpost.core.events import Decided, Event
from kingpost.core.jsonish import dumps, loads
from kingpost.core.run import Approval
from kingpost.core.turns import Part
from kingpost.store import approvals, family
from kingpost.store.queries.watching import WRITE_KINDS, event_of
from kingpost.store.statements import send
from kingpost.store.tables.runs import events, runs
from kingpost.store.tables.sessions import session_id, sessions, turns

SPENT = "spent:"
"""An erased answer's turn is moved to this prefix, the session's id and its own."""
_LOCK = text(
    "INSERT INTO sessions (id, team, user_id, name, updated) "
    "VALUES (:id, :team, :user, :name, :now) "
    "ON CONFLICT (id) DO UPDATE SET updated = :now RETURNING last, person, specialist"
)
_THIS = sessions.c.id == bindparam("key")
_ROW = select(sessions).where(_THIS)
_UPDATE = sessions.update().where(_THIS)
_INSERT = turns.insert()
_TURN = select(turns.c.number, turns.c.run, turns.c.created, turns.c.parts).where(
    turns.c.session == bindparam("key")
)
_BETWEEN = (
    _TURN.where(turns.c.number > bindparam("after"), turns.c.number < bindparam("before"))
    .order_by(turns.c.number)
    .limit(bindparam("most", type_=BigInteger))
)
_RUNS = select(turns.c.run).where(turns.c.session == bindparam("key"))
_WAITING = _RUNS.where(turns.c.waits == bindparam("waits", True))
_PAUSED = _WAITING.join_from(turns, runs, runs.c.id == turns.c.run).where(~runs.c.cancelled)
_THEIRS = family.at_or_below(events.c.run)
_HEARD = select(events.c.data).where(events.c.kind == Decided.kind, _THEIRS)
_WRITE_EVENTS = (
    select(events)
    .where(or_(*(events.c.kind == kind for kind in WRITE_KINDS)), _THEIRS)
    .order_by(events.c.run, events.c.seq)
)
_WRITERS = (
    _RUNS.where(turns.c.targets.is_not(None), turns.c.run != bindparam("but"))
    .order_by(turns.c.number.desc())
    .limit(bindparam("most", type_=BigInteger))
)


class Session(NamedTuple):
    """A session's name belongs to one user of one team."""

    team: str
    user: str | None
    name: str

    @property
    def id(self) -> str:
        return session_id(*self)


class Turn(NamedTuple):
    number: int
    run: str | None
    created: float
    parts: list[Part]


def lock(conn: Connection, session: Session) -> Any:
    """Create a session or hold it until the transaction ends. It gives part of its row."""
    return send(conn, _LOCK, {"id": session.id, "now": time.time(), **session._asdict()})[0]


def row(conn: Connection, session: Session, locked: bool = False) -> Any:
    return conn.execute(_ROW.with_for_update() if locked else _ROW, {"key": session.id}).first()


def update(conn: Connection, session: Session, **values: Any) -> None:
    send(conn, _UPDATE, {"key": session.id, **values})


def append(
    conn: Connection, session: Session, parts: Sequence[Part], last: int, **columns: Any
) -> int:
    """Add a turn after the `last` that `lock` gave, and return its number."""
    number = last + 1
    update(conn, session, last=number)
    values = {"session": session.id, "number": number, "created": time.time(), "open": False}
    send(conn, _INSERT, {**values, "parts": dumps(parts), **columns})
    return number


def read(
    conn: Connection, session: Session, after: int = 0, before: int = 2**62, limit: int = 2**31
) -> list[Turn]:
    """The turns between two numbers, oldest first."""
    return _turns(conn, _BETWEEN, session, after=after, before=before, most=limit)


def latest(conn: Connection, session: Session, last: int, limit: int) -> list[Turn]:
    """The latest turns up to `last`, oldest first."""
    query = _TURN.where(turns.c.number <= last).order_by(turns.c.number.desc()).limit(limit)
    return _turns(conn, query, session)[::-1]


def mentioning(
    conn: Connection, session: Session, words: Collection[str], last: int, each: int
) -> list[Turn]:
    """Of the turns up to `last`, the latest few that hold each word, oldest first."""
    latest = _TURN.where(turns.c.number <= last).order_by(turns.c.number.desc()).limit(each)
    queries = (latest.where(turns.c.parts.icontains(word, autoescape=True)) for word in words)
    found = {turn.number: turn for query in queries for turn in _turns(conn, query, session)}
    return [found[number] for number in sorted(found)]


def waiting(conn: Connection, session: Session) -> list[str]:
    """The session's runs that have paused for a person."""
    return list(conn.scalars(_WAITING, {"key": session.id}))


def requests(conn: Connection, session: Session, but: str) -> list[Approval]:
    """What the session's other runs have put to a person, and have not yet gone on from."""
    paused = conn.scalars(_PAUSED, {"key": session.id}).all()
    found = approvals.of_runs(conn, [id for id in paused if id != but])
    done = set(conn.scalars(_HEARD, {"ids": paused})) if found else ()
    heard = {loads(decision)["id"] for decision in done}
    return [ask for ask in found if ask.status in ("pending", "approved") and ask.id not in heard]


def write_events(
    conn: Connection,
    session: Session,
    ids: Collection[str],
    but: str,
    until: str | None = None,
    most: int = 2**31,
) -> list[Event]:
    """The writes of the latest other runs that wrote, or of those that may have written to these
    ids. With `until`, only runs whose turn came before that run's count."""
    query = _WRITERS
    if ids:
        wanted = (turns.c.targets.contains(f" {id} ", autoescape=True) for id in ("*", *ids))
        query = query.where(or_(*wanted))
    if until:
        first = select(func.min(turns.c.number)).where(turns.c.run == until).correlate(None)
        query = query.where(turns.c.number < first.scalar_subquery())
    return writes_of(conn, set(conn.scalars(query, {"key": session.id, "but": but, "most": most})))


def writes_of(conn: Connection, ids: Collection[str]) -> list[Event]:
    """The events of the writes of these runs, and of the runs below them."""
    return list(map(event_of, conn.execute(_WRITE_EVENTS, {"ids": [*ids]}))) if ids else []


def undistilled(conn: Connection, team: str, since: float, until: float) -> list[Session]:
    """The users' sessions that were last used between two times, and have turns to distil."""
    due = sessions.c.user_id.is_not(None), sessions.c.distilled < sessions.c.last
    query = select(sessions.c.team, sessions.c.user_id, sessions.c.name).where(*due)
    query = query.where(sessions.c.team == team, sessions.c.updated.between(since, until))
    return [Session(*found) for found in conn.execute(query)]


def forget(conn: Connection, *which: ColumnElement[bool]) -> int:
    """Delete sessions with their transcripts, and count them. A queue keeps its order."""
    chosen = select(sessions.c.id).where(*which)
    count = len(conn.scalars(chosen.with_for_update()).all())
    closed = turns.c.session.in_(chosen), ~turns.c.open
    _keep_answers_ids(conn, *closed)
    conn.execute(turns.delete().where(*closed))
    in_use = select(turns.c.number).where(turns.c.session == sessions.c.id).exists()
    conn.execute(sessions.delete().where(*which, ~in_use))
    conn.execute(sessions.update().where(*which).values(summary="", specialist=None))
    return count


def forget_runs(conn: Connection, ids: Sequence[str]) -> None:
    """Delete the turns of runs that are being erased, with the summaries that quote them and with
    what people said before them."""
    theirs = turns.c.run.in_(ids), ~turns.c.session.startswith(SPENT)
    _keep_answers_ids(conn, *theirs)
    gone = turns.delete().where(*theirs).returning(turns.c.session, turns.c.number)
    for id, number in dict(sorted(conn.execute(gone))).items():
        mine = turns.c.session == id
        conn.execute(turns.delete().where(mine, turns.c.run.is_(None), turns.c.number < number))
        _tidy(conn, id)


def _keep_answers_ids(conn: Connection, *which: ColumnElement[bool]) -> None:
    """The id of an answer to a question outlives its words, as a run's does. Its run may yet go on
    in a session that counts from 1 again, so it is numbered before any turn."""
    emptied = {"number": 0, "parts": "[]", "targets": None, "open": False, "waits": False}
    answers = turns.update().where(*which, turns.c.message.is_not(None))
    conn.execute(answers.values(session=SPENT + turns.c.session + turns.c.message, **emptied))


def forget_spoken(conn: Connection, team: str | None, before: float) -> None:
    """Delete the old turns that belong to no run, such as a person's last words."""
    old = turns.delete().where(turns.c.run.is_(None), turns.c.created < before)
    if team is not None:
        old = old.where(turns.c.session.in_(select(sessions.c.id).where(sessions.c.team == team)))
    for id in sorted(set(conn.scalars(old.returning(turns.c.session)))):
        _tidy(conn, id)


def _tidy(conn: Connection, id: str) -> None:
    """After turns are deleted, drop the summary that quotes them, or a session that has no more."""
    conn.execute(_UPDATE, {"key": id, "summary": ""})
    empty = ~select(turns.c.number).where(turns.c.session == id).exists()
    conn.execute(sessions.delete().where(sessions.c.id == id, sessions.c.person.is_(None), empty))


def _turns(conn: Connection, query: Any, session: Session, **values: Any) -> list[Turn]:
    rows = conn.execute(query, {"key": session.id, **values})
    return [Turn(number, run, created, loads(parts)) for number, run, created, parts in rows]
