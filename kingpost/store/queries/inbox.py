"""What waits for a person: a team's pending requests, and the runs that it has handed over."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Double, Select, Table, Text, column, func, select, text

from kingpost.core.run import Approval
from kingpost.store.approvals import awaited, from_row
from kingpost.store.database import Database
from kingpost.store.tables.runs import HANDED_OVER, approvals, runs

_OPEN = text("escalation = 'open' AND NOT pruned")


@dataclass(frozen=True, slots=True)
class Backlog:
    requests: int
    escalations: int


class Inbox:
    """Lists are oldest first, and go on `after` an id, so that a deep page costs no more than the
    first and none is skipped when earlier ones are decided."""

    def __init__(self, database: Database, team: str) -> None:
        self._database, self._team = database, team
        self._ours = (column("team") == team) & (column("mode") == "live")

    async def requests(self, after: str | None, limit: int) -> list[Approval]:
        query = _page(select(approvals).where(awaited(self._team)), approvals, after, limit)
        return await self._database.read(lambda conn: [*map(from_row, conn.execute(query))])

    async def escalations(self, after: str | None, limit: int) -> Sequence[str]:
        """The ids of the runs that need a person."""
        return await self._database.read(
            lambda conn: conn.scalars(_page(self._unresolved(conn), runs, after, limit)).all()
        )

    async def backlog(self, most: int) -> Backlog:
        """Each count stops at `most`, since a page needs only to say that there are many."""

        def job(conn: Connection) -> Backlog:
            asked = select(approvals.c.id).where(awaited(self._team))
            counts = (
                select(func.count()).select_from(query.limit(most).subquery()).scalar_subquery()
                for query in (asked, self._unresolved(conn))
            )
            return Backlog(*conn.execute(select(*counts)).one())

        return await self._database.read(job)

    async def pending(self) -> tuple[int, float | None]:
        """How many requests wait, and when the oldest was made."""
        query = select(func.count(), func.min(approvals.c.created)).where(awaited(self._team))
        count, oldest = await self._database.read(lambda conn: conn.execute(query).one())
        return count, oldest

    def _unresolved(self, conn: Connection) -> Select[Any]:
        """Unless told, SQLite may choose an index that reads every run."""
        source = "runs INDEXED BY runs_handed_over" if conn.dialect.name == "sqlite" else "runs"
        query = select(column("id", Text)).select_from(text(source))
        return query.where(self._ours, HANDED_OVER, _OPEN)


def _page(query: Select[Any], table: Table, after: str | None, limit: int) -> Select[Any]:
    created, id = column("created", Double), column("id", Text)
    if after:
        known = select(table.c.created).where(table.c.id == after).correlate(None)
        then = func.coalesce(known.scalar_subquery(), 0)
        query = query.where(created >= then, (created > then) | (id > after))
    return query.order_by(created, id).limit(limit)
