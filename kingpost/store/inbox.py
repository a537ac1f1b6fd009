"""What waits for a person: a team's pending requests, and the runs that it has handed over."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, Table, func, select, text

from kingpost.core.jsonish import loads
from kingpost.core.recording import Event
from kingpost.core.run import Approval
from kingpost.store.database import Database
from kingpost.store.runs import RunRecord, read_events, read_record
from kingpost.store.tables.runs import HANDED_OVER, approvals, runs

_FLAG = {
    "sqlite": "json_type(output, '$.needs_human') = 'true'",
    # Postgres will not look into JSON that holds a NUL.
    "postgresql": r"CAST(CAST(replace(output, '\u0000', '\u0001') AS json) -> 'needs_human' "
    "AS text) = 'true'",
}
_UNRESOLVED = (
    "NOT pruned AND (status = 'escalated' "
    "OR status IN ('done', 'partial') AND reason NOT LIKE 'Resolved by %' AND {flag})"
)


def needs_person(run: RunRecord) -> bool:
    """Whether a run is escalated, or ended with `needs_human` set and is not yet resolved."""
    flagged = isinstance(run.output, dict) and run.output.get("needs_human") is True
    unresolved = run.status in ("done", "partial") and not run.reason.startswith("Resolved by ")
    return not run.pruned and (run.status == "escalated" or (flagged and unresolved))


@dataclass(frozen=True, slots=True)
class Backlog:
    requests: int
    escalations: int


class Inbox:
    """Lists are oldest first, and go on `after` an id, so that a deep page costs no more than the
    first and none is skipped when earlier ones are decided."""

    def __init__(self, database: Database, team: str) -> None:
        self._database = database
        self._ours = (runs.c.team == team) & (runs.c.mode == "live")

    async def requests(self, after: str | None, limit: int) -> list[Approval]:
        query = _page(approvals, approvals.c.request, self._pending(), after, limit)
        found = await self._database.read(lambda conn: conn.scalars(query).all())
        return [Approval(**loads(request)) for request in found]

    async def escalations(self, after: str | None, limit: int) -> Sequence[str]:
        """The ids of the runs that need a person."""
        return await self._database.read(
            lambda conn: conn.scalars(_page(runs, runs.c.id, self._left(conn), after, limit)).all()
        )

    async def backlog(self, most: int) -> Backlog:
        """Each count stops at `most`, since a page needs only to say that there are many."""

        def job(conn: Connection) -> Backlog:
            asked = select(approvals.c.id).where(self._pending())
            left = select(runs.c.id).where(self._left(conn))
            counts = (
                select(func.count()).select_from(query.limit(most).subquery()).scalar_subquery()
                for query in (asked, left)
            )
            return Backlog(*conn.execute(select(*counts)).one())

        return await self._database.read(job)

    async def pending(self) -> tuple[int, float | None]:
        """How many requests wait, and when the oldest was made."""
        query = select(func.count(), func.min(approvals.c.created)).where(self._pending())
        count, oldest = await self._database.read(lambda conn: conn.execute(query).one())
        return count, oldest

    async def journals(self, ids: Iterable[str]) -> dict[str, tuple[RunRecord, list[Event]]]:
        wanted = set(ids)

        def job(conn: Connection) -> dict[str, tuple[RunRecord, list[Event]]]:
            records = filter(None, (read_record(conn, id) for id in wanted))
            return {record.id: (record, read_events(conn, record.id)) for record in records}

        return await self._database.read(job)

    def _pending(self) -> ColumnElement[bool]:
        in_time = approvals.c.deadline.is_(None) | (approvals.c.deadline > time.time())
        ours = select(runs.c.id).where(runs.c.id == approvals.c.run, self._ours).exists()
        return (approvals.c.status == "pending") & in_time & ours

    def _left(self, conn: Connection) -> ColumnElement[bool]:
        """`needs_person` in SQL. `HANDED_OVER` is there for its index."""
        return self._ours & HANDED_OVER & text(_UNRESOLVED.format(flag=_FLAG[conn.dialect.name]))


def _page(table: Table, column: Any, which: Any, after: str | None, limit: int) -> Any:
    created, id = table.c.created, table.c.id
    query = select(column).where(which).order_by(created, id).limit(limit)
    if not after:
        return query
    then = func.coalesce(select(created).where(id == after).correlate(None).scalar_subquery(), 0)
    return query.where(created >= then, (created > then) | (id > after))
