"""What waits for a person: a team's pending requests, and the runs that it has handed over."""

import time
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from sqlalchemy import (
    ColumnElement,
    Connection,
    Double,
    Select,
    Text,
    case,
    column,
    func,
    literal,
    null,
    or_,
    select,
    text,
    union_all,
)

from kingpost.core.jsonish import loads
from kingpost.core.run import Approval, RequestKind
from kingpost.core.severity import HIGH
from kingpost.store.approvals import awaited, from_row
from kingpost.store.database import Database
from kingpost.store.runs import RunRecord
from kingpost.store.tables.runs import UNRESOLVED, approvals, events, runs

Kind = Literal[RequestKind, "handover"]
View = Literal[Kind, "urgent", ""]

NEARLY_DUE, DUE_SOON = 15 * 60, 60 * 60
_NEVER = 1e12
_MOST_MESSAGES = 20


@dataclass(frozen=True, slots=True)
class Item:
    """`ask` is None for a run that was handed over."""

    record: RunRecord
    ask: Approval | None


class Inbox:
    def __init__(self, database: Database, team: str) -> None:
        self._database, self._team = database, team

    async def queue(self, view: View, limit: int) -> list[Item]:
        """The most urgent first. What expires within a quarter of an hour goes by its deadline.
        Then comes what expires within the hour, and then the rest, each by priority, severity,
        deadline and age."""

        def job(conn: Connection) -> list[Item]:
            waiting, now = self._waiting(conn), time.time()
            due = func.coalesce(waiting.deadline, _NEVER)
            band = case((due < now + NEARLY_DUE, due), (due < now + DUE_SOON, _NEVER - 1))
            order = func.coalesce(band, _NEVER), -waiting.priority, -waiting.severity, due
            query = select(waiting.run, waiting.ask).order_by(*order, waiting.created, waiting.run)
            if view:
                query = query.where(_urgent(waiting) if view == "urgent" else waiting.kind == view)
            found = conn.execute(query.limit(limit)).all()
            rows = conn.execute(select(runs).where(runs.c.id.in_({run for run, _ in found})))
            records = {row.id: RunRecord.from_row(row) for row in rows}
            asked = select(approvals).where(approvals.c.id.in_([id for _, id in found if id]))
            asks = {row.id: from_row(row) for row in conn.execute(asked)}
            return [Item(records[run], asks.get(id)) for run, id in found if not id or id in asks]

        return await self._database.read(job)

    async def counts(self) -> Counter[str]:
        """How many items each view holds."""

        def job(conn: Connection) -> Counter[str]:
            waiting, found = self._waiting(conn), Counter[str]()
            urgent = func.sum(case((_urgent(waiting), 1), else_=0))
            query = select(waiting.kind, func.count(), urgent).group_by(waiting.kind)
            for kind, count, pressing in conn.execute(query):
                found.update({kind: count, "": count, "urgent": pressing})
            return found

        return await self._database.read(job)

    async def requests(self, after: str | None, limit: int) -> list[Approval]:
        """Oldest first. It goes on `after` an id, so that a deep page costs no more than the first
        and none is skipped when earlier ones are decided."""
        created, id = approvals.c.created, approvals.c.id
        query = select(approvals).where(awaited(self._team))
        if after:
            known = select(created).where(id == after).correlate(None)
            then = func.coalesce(known.scalar_subquery(), 0)
            query = query.where(created >= then, (created > then) | (id > after))
        query = query.order_by(created, id).limit(limit)
        return await self._database.read(lambda conn: [*map(from_row, conn.execute(query))])

    async def backlog(self, most: int) -> int:
        """How many items wait. Each kind is counted up to `most`, which a page calls many."""

        def job(conn: Connection) -> int:
            asked = select(approvals.c.id).where(awaited(self._team))
            counts = (
                select(func.count()).select_from(query.limit(most).subquery()).scalar_subquery()
                for query in (asked, self._unresolved(conn, literal(1)))
            )
            return sum(conn.execute(select(*counts)).one())

        return await self._database.read(job)

    async def pending(self) -> tuple[int, float | None]:
        """How many requests wait, and when the oldest was made."""
        query = select(func.count(), func.min(approvals.c.created)).where(awaited(self._team))
        count, oldest = await self._database.read(lambda conn: conn.execute(query).one())
        return count, oldest

    async def said_since(self, record: RunRecord) -> list[Any]:
        """The inputs of the later turns of a run's session, oldest first."""
        if record.session is None:
            return []
        same = runs.c.session == record.session, runs.c.user_id.is_not_distinct_from(record.user)
        ours = runs.c.team == record.team, runs.c.mode == "live", ~runs.c.pruned
        query = select(runs.c.input).where(*same, *ours, runs.c.created > record.created)
        query = query.order_by(runs.c.created.desc()).limit(_MOST_MESSAGES)
        return await self._database.read(lambda conn: [*map(loads, conn.scalars(query))][::-1])

    async def results_with(
        self, words: Sequence[str], ids: Collection[str]
    ) -> Sequence[tuple[str, Any]]:
        """The run and value of each step's or call's result that has one of these words."""
        query = select(events.c.run, events.c.data).where(
            events.c.run.in_(ids), events.c.kind.in_(["result", "call"])
        )
        query = query.where(or_(*map(events.c.data.icontains, words)))
        rows = await self._database.read(lambda conn: conn.execute(query).all()) if ids else ()
        found = ((run, loads(data)) for run, data in rows)
        return [(run, data.get("data", data.get("result"))) for run, data in found]

    def _waiting(self, conn: Connection) -> Any:
        """The columns of every item."""
        own = runs.alias()
        # Money whose fate is unknown is never a small matter.
        doubted = (approvals.c.kind == "doubt") & (own.c.severity < HIGH)
        asked = select(
            *(approvals.c[name] for name in ("run", "kind", "deadline", "created")),
            approvals.c.id.label("ask"),
            own.c.priority,
            case((doubted, HIGH), else_=own.c.severity).label("severity"),
        )
        asked = asked.join(own, own.c.id == approvals.c.run).where(awaited(self._team))
        named: list[ColumnElement[Any]] = [*map(column, ("id", "created", "priority", "severity"))]
        id, created, *rank = named
        about = id, literal("handover"), null().cast(Double), created, null().cast(Text), *rank
        return union_all(asked, self._unresolved(conn, *about)).subquery().c

    def _unresolved(self, conn: Connection, *columns: ColumnElement[Any]) -> Select[Any]:
        """Unless told, SQLite may choose an index that reads every run."""
        source = "runs INDEXED BY runs_unresolved" if conn.dialect.name == "sqlite" else "runs"
        ours = column("team") == self._team, column("mode") == "live"
        return select(*columns).select_from(text(source)).where(*ours, UNRESOLVED)


def _urgent(waiting: Any) -> ColumnElement[bool]:
    soon = waiting.deadline < time.time() + NEARLY_DUE
    return or_(soon, waiting.severity >= HIGH, waiting.priority > 0)
