"""Requests to people. A decision is a compare-and-set, so it needs no lease and has one winner.

While a request waits for more approvers, its `decision` holds who has `signed`, its `revision`
and the latest `edit`.
"""

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import ColumnElement, Connection, Double, Text, bindparam, case, func, or_, select

from kingpost.core.errors import NotFound
from kingpost.core.jsonish import Json, dumps, loads
from kingpost.core.run import OF_DECISION, OPEN, PAUSED, Approval
from kingpost.store import family
from kingpost.store.database import Database
from kingpost.store.tables.delegations import delegations
from kingpost.store.tables.runs import approvals, runs
from kingpost.store.writer import Row

_ASK = approvals.insert()
_PENDING = approvals.c.status == "pending"
_RUN, _NOW = bindparam("of", type_=Text), bindparam("now", type_=Double)
_THIS = approvals.c.id == bindparam("this")
_ONE = select(approvals).where(_THIS)
_OF_RUNS = (
    select(approvals).where(family.at_or_below(approvals.c.run)).order_by(approvals.c.created)
)
_DECIDED = (
    select(approvals.c.id, approvals.c.status, approvals.c.decision)
    .where(approvals.c.run == _RUN, ~_PENDING)
    .order_by(approvals.c.decided)
)
_CLOSE = approvals.update().where(approvals.c.run == _RUN, _PENDING).values(decided=_NOW)
_EXPIRE = _CLOSE.where(approvals.c.deadline <= _NOW).values(status="expired")
_DECIDE = (
    approvals.update()
    .where(_THIS, _PENDING, approvals.c.deadline.is_(None) | (approvals.c.deadline > _NOW))
    .values(decided=_NOW)
)
_LOCK = select(runs.c.id).where(runs.c.id == _RUN).with_for_update()
_WOKEN = case(dict.fromkeys(PAUSED, "running"), value=runs.c.status, else_=runs.c.status)
_SIGNAL = (
    runs.update()
    .where(or_(*(runs.c.status == status for status in OPEN)))
    .values(signal=runs.c.signal + 1, status=_WOKEN, reason="", wake=None)
)
_SIGNAL_ONE = _SIGNAL.where(runs.c.id == _RUN).returning(runs.c.parent)


def new_row(request: Approval, text: str) -> Row:
    values = {"id": request.id, "run": request.run, "status": "pending", "request": text}
    values["kind"] = request.kind
    return _ASK, {**values, "created": request.created, "deadline": request.deadline}


def collect(conn: Connection, run: str, withdraw: bool) -> list[Json]:
    """A run's decisions in the order they were made, after expiring what is overdue."""
    given = {"of": run, "now": time.time()}
    closed = conn.execute(_EXPIRE, given).rowcount
    if withdraw:
        closed += conn.execute(_CLOSE.values(status="cancelled"), given).rowcount
    if closed:  # in the same commit, or a crash would leave it waiting for nobody
        waiting = runs.update().where(runs.c.id == run, runs.c.status == "waiting")
        conn.execute(waiting.values(status="running", reason="", wake=None))
    decided = conn.execute(_DECIDED, {"of": run}).all()
    return [{"id": id, "status": end, **loads(how)} for id, end, how in decided]


def signal(conn: Connection, run: str, **values: Any) -> bool:
    """Tell an unfinished run's holder, now or next, to look at what has changed. The runs above
    it are told too, and those below it are given the same `values`."""
    told = conn.execute(_SIGNAL_ONE.values(values) if values else _SIGNAL_ONE, {"of": run}).first()
    if told and told.parent:
        conn.execute(_SIGNAL.where(runs.c.id.in_(family.above(run))))
    if told and values:
        signal_below(conn, run, **values)
    return told is not None


def signal_below(conn: Connection, run: str, **values: Any) -> None:
    conn.execute(_SIGNAL.where(runs.c.id.in_(family.below([run]))).values(**values))


def cancel(conn: Connection, run: str, by: str | None) -> bool:
    return signal(conn, run, cancelled=True, cancelled_by=func.coalesce(runs.c.cancelled_by, by))


def decide(conn: Connection, request: Approval, status: str, decision: Json) -> bool:
    """Store a decision, or with "pending" one more signature. False means that it is too late,
    or that someone has signed or edited since `request` was read."""
    # The run's row is locked first, as in every transaction that takes both.
    conn.execute(_LOCK, {"of": request.run})
    this = {"this": request.id}
    if request.approvers > 1:
        stands = loads(row.decision) if (row := conn.execute(_ONE, this).first()) else {}
        signed = stands.get("revision", 0), tuple(stands.get("signed", ()))
        if signed != (request.revision, request.signed):
            return False
    change = {"status": status, "decision": dumps(decision), "now": time.time()}
    won = conn.execute(_DECIDE, this | change)
    return bool(won.rowcount) and (status == "pending" or signal(conn, request.run))


def of_runs(conn: Connection, ids: Sequence[str]) -> list[Approval]:
    """The requests of some runs and of those below them, decided or not, oldest first."""
    return list(map(from_row, conn.execute(_OF_RUNS, {"ids": ids}))) if ids else []


def find(conn: Connection, id: str) -> tuple[Approval, Json | None] | None:
    """A request, and the decision of whoever last edited it while it waits for others."""
    row = conn.execute(_ONE, {"this": id}).first()
    return row and (from_row(row), loads(row.decision).get("edit"))


def show_messages(conn: Connection, request: Approval, messages: Sequence[str]) -> None:
    """Put what the user has said since before whoever decides on a request."""
    this = approvals.c.id == request.id
    if asked := conn.scalar(select(approvals.c.request).where(this)):
        shown = dumps({**loads(asked), "messages": messages})
        conn.execute(approvals.update().where(this).values(request=shown))


def up_to_date(conn: Connection, requests: Sequence[Approval]) -> list[Approval]:
    """Open requests from a run's journal, with the messages, signatures and edits since."""
    now = {ask.id: ask for ask in of_runs(conn, list({ask.run for ask in requests}))}
    return [replace(now.get(ask.id, ask), status=ask.status) for ask in requests]


def awaited(team: str | None) -> ColumnElement[bool]:
    """The requests that real runs are waiting for now, themselves or through a child."""
    in_time = approvals.c.deadline.is_(None) | (approvals.c.deadline > time.time())
    real = select(runs.c.id).where(runs.c.id == approvals.c.run, runs.c.mode == "live")
    if team is None:
        return _PENDING & in_time & real.exists()
    # Not a join, which SQLite would begin from all of the team's runs.
    above = select(runs.c.id).where(runs.c.id == delegations.c.ancestor, runs.c.mode == "live")
    below = family.above(approvals.c.run).correlate(approvals)
    own, theirs = (query.where(runs.c.team == team).exists() for query in (real, above))
    return _PENDING & in_time & (own | below.where(theirs).exists())


def from_row(row: Any) -> Approval:
    overdue = row.status == "pending" and row.deadline is not None and row.deadline <= time.time()
    status = "expired" if overdue else row.status
    decision = loads(row.decision)
    shown = {name: decision[name] for name in OF_DECISION if name in decision}
    shown |= {"args": decision["edit"]["value"]} if "edit" in decision else {}
    return Approval(**{**loads(row.request), "status": status, **shown})


class Approvals:
    """Look-ups and decisions. One past its deadline reads as expired, whoever has run since."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def get(self, id: str) -> Approval:
        if found := await self._database.read(lambda conn: find(conn, id)):
            return found[0]
        raise self.missing(id)

    def missing(self, id: str) -> NotFound:
        return NotFound(f'There is no approval "{id[:100]}" in {self._database.backend.name}.')

    async def pending(
        self, *, team: str | None = None, limit: int | None = None
    ) -> Sequence[Approval]:
        """What real runs are waiting for, oldest first."""
        query = select(approvals).where(awaited(team))
        query = query.order_by(approvals.c.created).limit(limit)
        return await self._database.read(lambda conn: list(map(from_row, conn.execute(query))))

    async def overdue_runs(self, team: str) -> Sequence[str]:
        ours = select(runs.c.id).where(runs.c.id == approvals.c.run, runs.c.team == team).exists()
        query = select(approvals.c.run).where(_PENDING, approvals.c.deadline <= time.time(), ours)
        return await self._database.read(lambda conn: conn.scalars(query.distinct()).all())

    async def decide(self, request: Approval, status: str, decision: Json, *rows: Row) -> bool:
        return await self._database.write_if(lambda c: decide(c, request, status, decision), *rows)
