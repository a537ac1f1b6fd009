"""Counting a team's real runs, quickly however many are stored."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import get_args

from sqlalchemy import Connection, bindparam, func, select

from kingpost.core.events import Event
from kingpost.core.run import Status
from kingpost.store.database import Database
from kingpost.store.runs import RunRecord, read_events
from kingpost.store.tables.runs import HANDED_OVER, UNPRICED, runs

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

        spans = list(pairwise(edges))
        return await self._database.read(lambda conn: [one(conn, *span) for span in spans])

    async def latest(
        self, since: float, most: int, characters: int
    ) -> list[tuple[RunRecord, list[Event]]]:
        """The newest runs with their journals, until there are enough or they get too long."""
        query = select(runs).where(self._ours, runs.c.created >= since)
        query = query.order_by(runs.c.created.desc()).limit(most)

        def job(conn: Connection) -> list[tuple[RunRecord, list[Event]]]:
            found, room = [], characters
            for row in conn.execute(query).all():
                found.append((RunRecord.from_row(row), events := read_events(conn, row.id)))
                if (room := room - sum(event.size for event in events)) < 0:
                    break
            return found

        return await self._database.read(job)
