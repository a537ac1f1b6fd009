"""Counting a team's real runs, quickly however many are stored."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, get_args

from sqlalchemy import Connection, and_, bindparam, func, select

from kingpost.core.chat import Usage
from kingpost.core.events import Billed, Delegated, Event, ModelCalled
from kingpost.core.run import Status
from kingpost.store.database import Database
from kingpost.store.queries.watching import recordings_of
from kingpost.store.runs import RunRecord, read_events
from kingpost.store.tables.base import batches
from kingpost.store.tables.runs import HANDED_OVER, UNPRICED, events, runs

STATUSES: tuple[Status, ...] = get_args(Status)


@dataclass(frozen=True, slots=True)
class Totals:
    """The runs that began in some stretch of time."""

    statuses: Mapping[str, int]
    handed_over: int
    tokens: int
    cost: float
    unpriced: bool

    @property
    def runs(self) -> int:
        return sum(self.statuses.values())


class Figures:
    def __init__(self, database: Database, team: str) -> None:
        self._database, self._team = database, team
        self._ours = (runs.c.team == team) & (runs.c.mode == "live")

    async def totals(self, *edges: float) -> list[Totals]:
        """The totals between each time and the next."""
        within = self._ours, runs.c.created >= bindparam("low"), runs.c.created < bindparam("high")
        counts = [func.count().filter(runs.c.status == status) for status in STATUSES]
        spent = func.sum(runs.c.input_tokens + runs.c.output_tokens), func.sum(runs.c.cost)
        handed = select(func.count()).where(*within, HANDED_OVER).correlate(None).scalar_subquery()
        unpriced = select(runs.c.id).where(*within, UNPRICED).correlate(None).exists()
        query = select(handed, unpriced, *spent, *counts).where(*within)

        def one(conn: Connection, low: float, high: float) -> Totals:
            over, no_price, tokens, cost, *found = conn.execute(
                query, {"low": low, "high": high}
            ).one()
            statuses: dict[str, int] = dict(zip(STATUSES, found, strict=True))
            return Totals(statuses, over, int(tokens or 0), cost or 0.0, bool(no_price))

        def job(conn: Connection) -> list[Totals]:
            parts = [one(conn, *span) for span in pairwise(edges)]
            within = runs.c.created >= edges[0], runs.c.created < edges[-1]
            for row, used in _spent_by_running(conn, self._ours, *within):
                part = parts[place := bisect_right(edges, row.created) - 1]
                parts[place] = replace(
                    part,
                    tokens=part.tokens + used.tokens - row.input_tokens - row.output_tokens,
                    cost=part.cost + used.cost - row.cost,
                    unpriced=part.unpriced or used.unpriced,
                )
            return parts

        return await self._database.read(job)

    async def with_spend(self, records: Sequence[RunRecord]) -> Sequence[RunRecord]:
        """The same runs, with what those that are running have spent so far."""
        if not (ids := [record.id for record in records if record.status == "running"]):
            return records
        found = await self._database.read(lambda c: _spent_by_running(c, runs.c.id.in_(ids)))
        spent = {row.id: used for row, used in found}
        return [replace(record, usage=spent.get(record.id, record.usage)) for record in records]

    async def latest(
        self, since: float, most: int, characters: int
    ) -> list[tuple[RunRecord, list[Event]]]:
        """The newest runs with their journals, until there are enough or they get too long."""
        query = select(runs).where(self._ours, runs.c.created >= since)
        query = query.order_by(runs.c.created.desc()).limit(most)

        def job(conn: Connection) -> list[tuple[RunRecord, list[Event]]]:
            found, room = [], characters
            for row in conn.execute(query).all():
                found.append((RunRecord.from_row(row), journal := read_events(conn, row.id)))
                if (room := room - sum(event.size for event in journal)) < 0:
                    break
            return found

        return await self._database.read(job)


def _spent_by_running(conn: Connection, *which: Any) -> list[tuple[Any, Usage]]:
    """A run's row has its spend only as of its last pause, so the rest is in its journal."""
    counted = runs.c.id, runs.c.created, runs.c.input_tokens, runs.c.output_tokens, runs.c.cost
    # Given a team as well, SQLite would choose the index that holds all the team's runs.
    query = select(*counted, and_(*which).label("wanted")).where(runs.c.status == "running")
    rows = {row.id: row for row in conn.execute(query) if row.wanted}
    kinds = ModelCalled.kind, Billed.kind, Delegated.kind
    return [
        (rows[id], recording.usage)
        for ids in batches([*rows])
        for id, recording in recordings_of(conn, events.c.run.in_(ids), kinds).items()
    ]
