"""Requests to people. A decision is a compare-and-set, so it needs no lease and has one winner.

While a request waits for more approvers, its `decision` holds who has `signed`, its `revision`
and the latest `edit`.
"""

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import ColumnElement, Connection, Update, case, func, select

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


def new_row(request: Approval, text: str) -> Row:
    values = {"id": request.id, "run": request.run, "status": "pending", "request": text}
    values["kind"] = request.kind
    return _ASK, {**values, "created": request.created, "deadline": request.deadline}


def collect(conn: Connection, run: str, withdraw: bool) -> list[Json]:
    """A run's decisions in the order they were made, after expiring what is overdue."""
    now = time.time()
    close = approvals.update().where(approvals.c.run == run, _PENDING).values(decided=now)
    closed = conn.execute(
        close.where(approvals.c.deadline <= now).values(status="expired")
    ).rowcount
    if withdraw:
        closed += conn.execute(close.values(status="cancelled")).rowcount
    if closed:  # in the same commit, or a crash would leave it waiting for nobody
        waiting = runs.update().where(runs.c.id == run, runs.c.status == "waiting")
        conn.execute(waiting.values(status="running", reason="", wake=None))
    decided = select(approvals.c.id, approvals.c.status, approvals.c.decision)
    query = decided.where(approvals.c.run == run, ~_PENDING).order_by(approvals.c.decided)
    return [{"id": id, "status": end, **loads(how)} for id, end, how in conn.execute(query).all()]


def signal(conn: Connection, run: str, **values: Any) -> bool:
    """Tell an unfinished run's holder, now or next, to look at what has changed. The runs above
    it are told too, and those below it are given the same `values`."""
    told = conn.execute(_signalling(runs.c.id == run, values).returning(runs.c.parent)).first()
    if told and told.parent:
        conn.execute(_signalling(runs.c.id.in_(family.above(run)), {}))
    if told and values:
        signal_below(conn, run, **values)
    return told is not None


def signal_below(conn: Connection, run: str, **values: Any) -> None:
    conn.execute(_signalling(runs.c.id.in_(family.below([run])), values))


def _signalling(which: ColumnElement[bool], values: Json) -> Update:
    woken = case((runs.c.status.in_(PAUSED), "running"), else_=runs.c.status)
    change = runs.update().values(signal=runs.c.signal + 1, status=woken, wake=None, **values)
    return change.where(which, runs.c.status.in_(OPEN))


def cancel(conn: Connection, run: str, by: str | None) -> bool:
    return signal(conn, run, cancelled=True, cancelled_by=func.coalesce(runs.c.cancelled_by, by))


def decide(conn: Connection, request: Approval, status: str, decision: Json) -> bool:
    """Store a decision, or with "pending" one more signature. False means that it is too late,
    or that someone has signed or edited since `request` was read."""
    # The run's row is locked first, as in every transaction that takes both.
    conn.execute(select(runs.c.id).where(runs.c.id == request.run).with_for_update())
    now, this = time.time(), approvals.c.id == request.id
    if request.approvers > 1:
        stands = loads(conn.scalar(select(approvals.c.decision).where(this)) or "{}")
        signed = stands.get("revision", 0), tuple(stands.get("signed", ()))
        if signed != (request.revision, request.signed):
            return False
    in_time = approvals.c.deadline.is_(None) | (approvals.c.deadline > now)
    change = approvals.update().values(status=status, decision=dumps(decision), decided=now)
    won = conn.execute(change.where(this, _PENDING, in_time))
    return bool(won.rowcount) and (status == "pending" or signal(conn, request.run))


def of_runs(conn: Connection, ids: Sequence[str]) -> list[Approval]:
    """The requests of some runs and of those below them, decided or not, oldest first."""
    query = select(approvals).where(family.at_or_below(approvals.c.run, ids))
    query = query.order_by(approvals.c.created)
    return list(map(from_row, conn.execute(query))) if ids else []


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
        return (await self.with_edit(id))[0]

    async def with_edit(self, id: str) -> tuple[Approval, Json | None]:
        """A request, and the decision of whoever last edited it while it waits for others."""
        query = select(approvals).where(approvals.c.id == id)
        row = await self._database.read(lambda conn: conn.execute(query).first())
        if row is None:
            raise NotFound(f'There is no approval "{id[:100]}" in {self._database.backend.name}.')
        return from_row(row), loads(row.decision).get("edit")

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
